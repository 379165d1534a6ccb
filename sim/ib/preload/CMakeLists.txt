# The library that `weft exec` preloads in the place of libibumad. It needs that library's header only.

option(WEFT_PRELOAD "Build the preload library for InfiniBand tools, if libibumad's header is there" ON)
find_path(IBUMAD_INCLUDE_DIR infiniband/umad.h)
if(NOT WEFT_PRELOAD OR NOT IBUMAD_INCLUDE_DIR)
  message(STATUS "Leaving out the preload library")
  return()
endif()

set(wire ${PROJECT_SOURCE_DIR}/wire/ib)
add_library(weft_umad MODULE adapters.cpp buffers.cpp names.cpp ports.cpp shortcut.cpp
  ${wire}/mad.cpp ${wire}/snapshot.cpp ${wire}/socket_client.cpp)
target_include_directories(weft_umad PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(weft_umad SYSTEM PRIVATE
  ${IBUMAD_INCLUDE_DIR} $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
set_target_properties(weft_umad PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# It enters other people's programs: it shows them only libibumad's calls, and brings no sanitizer along.
target_compile_options(weft_umad PRIVATE -fno-sanitize=all)
target_link_options(weft_umad PRIVATE -fno-sanitize=all
  LINKER:--no-undefined LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# Under libibumad's own name it keeps the loader from loading that library at all, even for dlopen. A call
# that it lacks then stops the program, and cannot reach a real adapter.
target_link_options(weft_umad PRIVATE LINKER:-soname,libibumad.so.3)
set_property(TARGET weft_umad PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
install(TARGETS weft_umad DESTINATION ${CMAKE_INSTALL_LIBDIR}/weft)
