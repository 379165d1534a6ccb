# The interface version of plug-ins with Ethernet rules: a digest of the definitions that they share with Weft, as in
# engine_interface.cmake.

set(shared_files support/error.hpp support/ids.hpp topologies/ethernet/network.hpp
  wire/snmp/columns.def wire/snmp/mib.hpp wire/snmp/tables.hpp wire/snmp/value.hpp
  discovery/ethernet/device.hpp discovery/ethernet/findings.cpp discovery/ethernet/findings.hpp
  discovery/ethernet/rule.hpp discovery/ethernet/site_facts.hpp discovery/ethernet/topology.hpp)
list(TRANSFORM shared_files PREPEND ${PROJECT_SOURCE_DIR}/)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shared_files})
set(digest "")
foreach(file IN LISTS shared_files)
  file(READ ${file} definitions)
  string(SHA256 digest "${digest}${definitions}")
endforeach()
string(SUBSTRING ${digest} 0 12 digest)

set_source_files_properties(${PROJECT_SOURCE_DIR}/discovery/ethernet/plugin.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_RULE_INTERFACE="${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}+${digest}")
