# The Python package. It is put together in python/weft of the build folder, and can be imported from there.

option(WEFT_PYTHON "Build the Python module, if pybind11 and Python's headers are there" ON)
if(WEFT_PYTHON AND NOT WEFT_SANITIZE) # An interpreter cannot load a sanitized module.
  find_program(Python_EXECUTABLE python3 HINTS /usr/bin) # the one that has the system's NumPy
  find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.Embed)
  find_path(PYBIND11_INCLUDE_DIR pybind11/pybind11.h)
endif()
if(NOT Python_FOUND OR NOT PYBIND11_INCLUDE_DIR)
  message(STATUS "Leaving out the Python module")
  return()
endif()
set(python_minor ${Python_VERSION_MINOR} PARENT_SCOPE)
set(package ${CMAKE_CURRENT_BINARY_DIR}/weft)
set(destination DESTINATION ${WEFT_INSTALL_PYTHONDIR}/weft COMPONENT python)

file(GLOB core_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} core/*.cpp)
add_library(weft_python_operations OBJECT ${core_sources})
target_link_libraries(weft_python_operations PUBLIC weft::report)
weft_front_end(weft_python_operations)
weft_compile_by_folder(weft_python_operations ${core_sources})

Python_add_library(weft_python_core MODULE WITH_SOABI module.cpp)
target_include_directories(weft_python_core SYSTEM PRIVATE ${PYBIND11_INCLUDE_DIR})
target_link_libraries(weft_python_core PRIVATE weft_python_operations)
file(RELATIVE_PATH command ${full_python_folder}/weft ${CMAKE_INSTALL_FULL_BINDIR}/weft)
target_compile_definitions(weft_python_core PRIVATE WEFT_VERSION="${PROJECT_VERSION}" WEFT_INSTALLED_COMMAND="${command}")
target_compile_options(weft_python_core PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_options(weft_python_core PRIVATE LINKER:--as-needed
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(weft_python_core PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
install(TARGETS weft_python_core LIBRARY ${destination})

file(GLOB package_files CONFIGURE_DEPENDS weft/*.py weft/*.pyi weft/py.typed)
set(copies ${package_files})
list(TRANSFORM copies REPLACE "^.*/" ${package}/)
set(stubs ${package}/_commands.pyi)
add_custom_command(OUTPUT ${copies} ${stubs} VERBATIM
  COMMAND ${CMAKE_COMMAND} -E copy ${package_files} ${package}
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}
          ${Python_EXECUTABLE} -B -P ${CMAKE_CURRENT_SOURCE_DIR}/write_stubs.py ${stubs}
  DEPENDS ${package_files} write_stubs.py weft_python_core)
add_custom_target(weft_python ALL DEPENDS ${copies} ${stubs})
install(FILES ${package_files} ${stubs} ${destination})

if(Python_Development.Embed_FOUND)
  add_library(weft_python_embed MODULE embed.cpp)
  target_include_directories(weft_python_embed PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(weft_python_embed PRIVATE Python::Python fmt::fmt)
  target_compile_definitions(weft_python_embed PRIVATE WEFT_PYTHON_PROGRAM="${Python_EXECUTABLE}")
  set_target_properties(weft_python_embed PROPERTIES PREFIX "" OUTPUT_NAME _embed LIBRARY_OUTPUT_DIRECTORY ${package}
    CXX_VISIBILITY_PRESET hidden)
  add_dependencies(weft_python weft_python_embed)
  install(TARGETS weft_python_embed LIBRARY ${destination})
endif()
