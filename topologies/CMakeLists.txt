weft_library(topologies PUBLIC weft::support PRIVATE Boost::headers PkgConfig::RE2 TBB::tbb)
