cmake_minimum_required(VERSION 3.25)
project(weft VERSION 0.2.0 LANGUAGES C CXX DESCRIPTION "Fabric simulator and routing test harness")

if(PROJECT_SOURCE_DIR STREQUAL PROJECT_BINARY_DIR)
  message(FATAL_ERROR "Build outside the source tree, for example: cmake -S . -B build")
endif()
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(WEFT_TESTS "Build the tests" ON)
option(WEFT_BENCHMARKS "Build the benchmarks" ON)
option(WEFT_WERROR "Treat compiler warnings as errors" OFF)

# GNUInstallDirs takes Debian's multiarch folder only below /usr. Taking it below any prefix lets one build be
# installed anywhere and packaged too, as the command looks for the preload library by a relative path.
if(CMAKE_LIBRARY_ARCHITECTURE AND EXISTS /etc/debian_version AND NOT DEFINED CMAKE_INSTALL_LIBDIR)
  set(CMAKE_INSTALL_LIBDIR lib/${CMAKE_LIBRARY_ARCHITECTURE} CACHE PATH "Libraries, below the prefix")
endif()
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME runtime)
include(GNUInstallDirs)
include(cmake/targets.cmake)
include(cmake/sanitizers.cmake)
include(cmake/dependencies.cmake)
find_package(CLI11 REQUIRED)

# Each folder includes only from those before it.
set(library_folders support topologies routing wire sim discovery analysis planning harness report)
foreach(folder IN LISTS library_folders ITEMS cli opensm)
  add_subdirectory(${folder})
endforeach()
include(cmake/engine_interface.cmake)
include(cmake/install.cmake)
include(cmake/package.cmake)

if(WEFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(WEFT_BENCHMARKS)
  add_subdirectory(bench)
endif()
