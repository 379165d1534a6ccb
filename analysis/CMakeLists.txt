weft_library(analysis PUBLIC weft::sim PRIVATE Boost::headers ICU::i18n ICU::uc PkgConfig::RE2 TBB::tbb ZLIB::ZLIB)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/routing/engines/*.[ch]pp
  ${PROJECT_SOURCE_DIR}/routing/groups/*.[ch]pp ${PROJECT_SOURCE_DIR}/routing/repair/*.[ch]pp)
add_custom_command(OUTPUT engine_version.cpp VERBATIM
  COMMAND ${CMAKE_COMMAND} -DVERSION=${PROJECT_VERSION} "-DSOURCES=${engine_sources}" -DOUTPUT=engine_version.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/engine_version.cmake
  DEPENDS ${engine_sources} ${PROJECT_SOURCE_DIR}/cmake/engine_version.cmake)
target_sources(weft_analysis PRIVATE engine_version.cpp)
