# A plug-in carries its own copy of the fabric and table types, so it fits only a Weft built from the same
# definitions. Their digest is the interface version: no one has to remember to raise a number.

set(definitions "")
foreach(file support/error.hpp support/ids.hpp topologies/draft.hpp topologies/ethernet/network.hpp
             topologies/fabric.cpp topologies/fabric.hpp topologies/identifiers.hpp topologies/link_rate.hpp
             topologies/switch_graph.hpp routing/engine.hpp routing/lane_map.hpp routing/multicast.hpp
             routing/port_groups.hpp routing/routing.hpp routing/tables.hpp)
  file(SHA256 ${PROJECT_SOURCE_DIR}/${file} digest)
  string(APPEND definitions ${digest})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
endforeach()
string(SHA256 digest ${definitions})
string(SUBSTRING ${digest} 0 12 digest)

file(RELATIVE_PATH python_folder ${CMAKE_INSTALL_FULL_BINDIR} ${full_python_folder})
set_property(SOURCE routing/plugin.cpp TARGET_DIRECTORY weft_routing PROPERTY COMPILE_DEFINITIONS
  WEFT_ENGINE_INTERFACE="${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}+${digest}"
  WEFT_PYTHON_FOLDER="${python_folder}")
