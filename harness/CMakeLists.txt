weft_library(harness FRONT_END PUBLIC weft::analysis weft::discovery PRIVATE Boost::headers PkgConfig::RE2 TBB::tbb ZLIB::ZLIB)

file(RELATIVE_PATH preload_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/weft)
set_source_files_properties(ib/client_environment.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_PRELOAD_FOLDER="${preload_folder}")
