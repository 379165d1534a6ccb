# The Debian packages, which scripts/package makes: weft and libweft-dev, one for each component of install.cmake.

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
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SUGGESTS "bash-completion, libweft-dev, opensm, snmp")
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION
"Weft emulates the InfiniBand and SNMP devices of a generated or captured
supercomputer network, runs discovery against them and scores it, computes
routes in parallel, and judges any routing for balance and deadlock freedom.")

# Static libraries pass on all that they were built with, but for what only the command and the plug-in use.
file(STRINGS scripts/packages-build.txt linked REGEX "-dev$|^pkgconf$")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scripts/packages-build.txt)
list(REMOVE_ITEM linked libcli11-dev libopensm-dev)
list(JOIN linked ", " linked)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libweft-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "weft (= ${PROJECT_VERSION}), ${linked}")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_RECOMMENDS "cmake, g++, make")
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION
"The static libraries, headers and CMake package of Weft, for writing routing
engines and for programs that generate, emulate, route or judge fabrics.")

include(CPack)
