weft_library(harness FRONT_END PUBLIC weft::analysis weft::discovery PRIVATE Boost::headers PkgConfig::RE2 TBB::tbb ZLIB::ZLIB
  EXCLUDE opensm/seed)

file(RELATIVE_PATH preload_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/weft)
set_source_files_properties(ib/client_environment.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_PRELOAD_FOLDER="${preload_folder}")

if(TARGET weft_umad) # OpenSM's engines preload both.
  add_library(weft_seed MODULE opensm/seed/fixed_seed.cpp)
  set_target_properties(weft_seed PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_compile_options(weft_seed PRIVATE -fno-sanitize=all)
  target_link_options(weft_seed PRIVATE -fno-sanitize=all)
  add_dependencies(weft_umad weft_seed)
  install(TARGETS weft_seed DESTINATION ${CMAKE_INSTALL_LIBDIR}/weft)
endif()
