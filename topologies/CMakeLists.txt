weft_library(topologies PUBLIC weft::support PRIVATE Boost::headers Eigen3::Eigen PkgConfig::RE2 pugixml::pugixml TBB::tbb)
target_include_directories(weft_topologies SYSTEM PRIVATE ${WEFT_SPECTRA})
