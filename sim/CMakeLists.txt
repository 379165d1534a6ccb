weft_library(sim PUBLIC weft::wire PRIVATE Boost::headers Threads::Threads EXCLUDE ib/preload)
add_subdirectory(ib/preload)
