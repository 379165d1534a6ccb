weft_library(harness PUBLIC weft::sim weft::discovery PRIVATE Boost::headers PkgConfig::RE2 TBB::tbb ZLIB::ZLIB)

file(RELATIVE_PATH preload_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/weft)
set_source_files_properties(ib/client_environment.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_PRELOAD_FOLDER="${preload_folder}")

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/routing/engines/*.[ch]pp)
add_custom_command(OUTPUT engine_version.cpp VERBATIM
  COMMAND ${CMAKE_COMMAND} -DVERSION=${PROJECT_VERSION} "-DSOURCES=${engine_sources}" -DOUTPUT=engine_version.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/engine_version.cmake
  DEPENDS ${engine_sources} ${PROJECT_SOURCE_DIR}/cmake/engine_version.cmake)
target_sources(weft_harness PRIVATE engine_version.cpp)
