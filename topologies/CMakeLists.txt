weft_library(topologies PUBLIC weft::support PRIVATE Boost::headers TBB::tbb)
