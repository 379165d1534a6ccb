weft_library(planning PUBLIC weft::analysis PRIVATE Boost::headers PkgConfig::RE2 TBB::tbb)
