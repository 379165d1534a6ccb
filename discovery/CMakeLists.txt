weft_library(discovery PUBLIC weft::wire PRIVATE Boost::headers EXCLUDE ib/live)
add_subdirectory(ib/live)
