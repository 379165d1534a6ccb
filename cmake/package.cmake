# The Debian packages, which scripts/package makes: weft, libweft-dev and python3-weft, one for each component.

set(WEFT_PACKAGER "Local build <root@localhost>" CACHE STRING "The Maintainer field of the Debian packages")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT ${WEFT_PACKAGER})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "fabric simulator and routing test harness")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME weft)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION net)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_RECOMMENDS infiniband-diags)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SUGGESTS "bash-completion, libweft-dev, opensm, python3-weft, snmp")
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION
"Weft emulates the InfiniBand and SNMP devices of a generated or captured
supercomputer network, runs discovery against them and scores it, computes
routes in parallel, and judges any routing for balance and deadlock freedom.")

# Static libraries pass on all that they were built with, but for what only the front ends use.
file(STRINGS scripts/packages-build.txt linked REGEX "-dev$|^pkgconf$")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scripts/packages-build.txt)
list(REMOVE_ITEM linked libcli11-dev libopensm-dev pybind11-dev python3-dev)
list(JOIN linked ", " linked)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libweft-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "weft (= ${PROJECT_VERSION}), ${linked}")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_RECOMMENDS "cmake, g++, make")
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION
"The static libraries, headers and CMake package of Weft, for writing routing
engines and for programs that generate, emulate, route or judge fabrics.")

if(TARGET weft_python)
  math(EXPR next_minor "${python_minor} + 1")
  set(CPACK_DEBIAN_PYTHON_PACKAGE_NAME python3-weft)
  set(CPACK_DEBIAN_PYTHON_PACKAGE_SECTION python)
  set(CPACK_DEBIAN_PYTHON_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PYTHON_PACKAGE_DEPENDS
    "weft (= ${PROJECT_VERSION}), python3 (>= 3.${python_minor}~), python3 (<< 3.${next_minor}), python3-numpy")
  set(CPACK_DEBIAN_PYTHON_PACKAGE_RECOMMENDS "opensm, python3-matplotlib, python3-networkx, python3-pandas")
  set(CPACK_DEBIAN_PYTHON_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/python3-weft/postinst
    ${CMAKE_CURRENT_LIST_DIR}/python3-weft/prerm)
  set(CPACK_DEBIAN_PYTHON_PACKAGE_CONTROL_STRICT_PERMISSION ON)
  set(CPACK_DEBIAN_PYTHON_DESCRIPTION
"The Python module of Weft. It loads, routes, verifies and studies fabrics, gives
tables and results as NumPy arrays, and runs routing engines written in Python.")
endif()

include(CPack)
