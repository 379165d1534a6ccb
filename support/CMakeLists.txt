weft_library(support PUBLIC fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE Boost::headers ICU::uc TBB::tbb PkgConfig::RE2 ZLIB::ZLIB csv)
