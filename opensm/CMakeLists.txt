# The plug-in that lets a stock OpenSM route with Weft's engines. OpenSM itself supplies its symbols.

option(WEFT_OPENSM_PLUGIN "Build the OpenSM plug-in, if OpenSM's headers are there" ON)
find_path(OPENSM_INCLUDE_DIR opensm/osm_opensm.h PATH_SUFFIXES infiniband)
if(NOT WEFT_OPENSM_PLUGIN OR NOT OPENSM_INCLUDE_DIR)
  message(STATUS "Leaving out the OpenSM plug-in")
  return()
endif()

add_library(weft_opensm MODULE group_trees.cpp lane_programmer.cpp plugin.cpp site_qos.cpp subnet_view.cpp
  table_programmer.cpp)
target_include_directories(weft_opensm SYSTEM PRIVATE ${OPENSM_INCLUDE_DIR})
target_link_libraries(weft_opensm PRIVATE weft::discovery)
set_target_properties(weft_opensm PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} CXX_VISIBILITY_PRESET hidden)
# It stays loaded, as the engines' worker threads outlive OpenSM's use of it.
target_link_options(weft_opensm PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed LINKER:-z,nodelete)
install(TARGETS weft_opensm DESTINATION ${CMAKE_INSTALL_LIBDIR})
