cmake_minimum_required(VERSION 3.25)
project(weft VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "Fabric simulator and routing test harness")

if(PROJECT_SOURCE_DIR STREQUAL PROJECT_BINARY_DIR)
  message(FATAL_ERROR "Build outside the source tree, for example: cmake -S . -B build")
endif()
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(WEFT_TESTS "Build the tests" ON)
option(WEFT_BENCHMARKS "Build the benchmarks" ON)
option(WEFT_WERROR "Treat compiler warnings as errors" OFF)

include(GNUInstallDirs)
include(cmake/targets.cmake)

find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

# Each folder includes only from those before it.
foreach(folder support topologies routing wire sim discovery harness report cli)
  add_subdirectory(${folder})
endforeach()

if(WEFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(WEFT_BENCHMARKS)
  add_subdirectory(bench)
endif()
