weft_sources(sources)
add_executable(weft ${sources})
target_link_libraries(weft PRIVATE weft::report CLI11::CLI11)
weft_front_end(weft)
weft_compile_by_folder(weft ${sources})
set_target_properties(weft PROPERTIES POSITION_INDEPENDENT_CODE OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS WEFT_VERSION="${PROJECT_VERSION}")
if(TARGET weft_umad)
  add_dependencies(weft weft_umad)
endif()

add_custom_command(TARGET weft POST_BUILD COMMAND weft manual > ${PROJECT_BINARY_DIR}/weft.1
  BYPRODUCTS ${PROJECT_BINARY_DIR}/weft.1)
