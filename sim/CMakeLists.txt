weft_library(sim PUBLIC weft::wire PRIVATE Boost::headers Eigen3::Eigen TBB::tbb Threads::Threads EXCLUDE ib/preload)
add_subdirectory(ib/preload)
