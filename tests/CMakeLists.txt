find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_compile_options(-O0) # The work under test is in the libraries; this halves the build time.

file(GLOB helper_sources CONFIGURE_DEPENDS helpers/*.cpp)
add_library(weft_test_helpers STATIC ${helper_sources})
target_link_libraries(weft_test_helpers PUBLIC weft::topologies GTest::gmock rapidcheck)
target_compile_definitions(weft_test_helpers PRIVATE
  WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" WEFT_BUILD_DIR="${PROJECT_BINARY_DIR}")

weft_parsed_headers(weft_test_headers ${standard_headers} <nlohmann/json.hpp> <gmock/gmock.h>)
target_link_libraries(weft_test_headers PRIVATE GTest::gmock)

# One executable for each folder, linked to that folder's library; tests/cli drives the built command.
set(also_for_discovery weft::sim) # the emulators stand in for a network
set(also_for_harness weft::report)
set(also_for_cli weft::analysis)
foreach(folder IN LISTS library_folders ITEMS cli)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE
    weft_test_helpers $<TARGET_NAME_IF_EXISTS:weft_${folder}> ${also_for_${folder}}
    Boost::headers TBB::tbb GTest::gmock_main)
  target_compile_options(test_${folder} PRIVATE -fPIC)
  set_target_properties(test_${folder} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_precompile_headers(test_${folder} REUSE_FROM weft_test_headers)
  gtest_discover_tests(test_${folder} TEST_PREFIX ${folder}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    NO_PRETTY_VALUES PROPERTIES TIMEOUT 600 ENVIRONMENT RC_PARAMS=seed=1)
endforeach()
find_library(GLPK glpk REQUIRED) # solves the linear programs that the bounds are held to
target_link_libraries(test_routing PRIVATE hwy::hwy ${GLPK})
find_library(SIMGRID simgrid REQUIRED) # gives the max-min rates that the flow model is held to
target_link_libraries(test_sim PRIVATE ${GLPK} ${SIMGRID})
add_dependencies(test_cli weft)

add_subdirectory(fuzz)

# Exports are read by Tulip's library, and pages by Chromium and Firefox.
find_library(TULIP_CORE NAMES tulip-core tulip-core-5.4 REQUIRED)
target_link_libraries(test_report PRIVATE ${TULIP_CORE} PkgConfig::RE2 pugixml::pugixml)
target_link_options(test_report PRIVATE LINKER:--no-as-needed) # Debian's libgzstream uses zlib without linking it.
if(WEFT_SANITIZE) # Tulip's headers insist on NDEBUG.
  target_compile_definitions(test_report PRIVATE NDEBUG)
  set_target_properties(test_report PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()
add_dependencies(test_report weft)
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED) # the one that has Debian's Selenium
add_test(NAME report.page COMMAND ${CMAKE_COMMAND} -E env WEFT=$<TARGET_FILE:weft> # all in one browser
  ${SYSTEM_PYTHON} -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR}/report -p "page_*_test.py")
set_tests_properties(report.page PROPERTIES TIMEOUT 600)

# Each scenario is a test.
file(GLOB_RECURSE scenarios CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/scenarios/*.json)
foreach(scenario IN LISTS scenarios)
  file(STRINGS ${PROJECT_SOURCE_DIR}/${scenario} names_fabric REGEX "\"(fabric|walks)\"")
  if(names_fabric)
    add_test(NAME ${scenario} COMMAND weft run ${PROJECT_SOURCE_DIR}/${scenario})
    set_tests_properties(${scenario} PROPERTIES TIMEOUT 600 SKIP_REGULAR_EXPRESSION "0 failed, 1 skipped")
  endif()
endforeach()

# Plug-ins. The examples are built here too, so that they get the project's warnings and style checks.
add_library(example_engine MODULE ${PROJECT_SOURCE_DIR}/examples/engine/modulo.cpp)
target_link_libraries(example_engine PRIVATE weft::routing)
add_executable(example_program ${PROJECT_SOURCE_DIR}/examples/program/judge.cpp)
target_link_libraries(example_program PRIVATE weft::routing)
add_library(stale_engine MODULE install/misfit_plugin.cpp)
add_library(not_an_engine MODULE install/misfit_plugin.cpp)
target_compile_definitions(not_an_engine PRIVATE weft_engine_interface=unrelated_function)
add_dependencies(test_cli example_engine stale_engine not_an_engine)
add_library(example_rule MODULE ${PROJECT_SOURCE_DIR}/examples/rule/port_labels.cpp)
target_link_libraries(example_rule PRIVATE weft::discovery)
add_library(stale_rule MODULE install/misfit_rules.cpp)
add_dependencies(test_cli example_rule stale_rule)

# The target `schemas` brings the schemas up to date, and a test fails until it has been run.
set(schemas ${PROJECT_SOURCE_DIR}/schemas)
add_executable(update_schemas ${PROJECT_SOURCE_DIR}/scripts/update_schemas.cpp)
target_link_libraries(update_schemas PRIVATE weft::harness weft::planning)
add_custom_target(schemas update_schemas ${schemas} ${schemas})
add_test(NAME install.schemas_are_up_to_date COMMAND bash -ec
  [[cp -rT "$1" schemas; "$0" "$1" schemas; diff -ru "$1" schemas]] $<TARGET_FILE:update_schemas> ${schemas})

add_subdirectory(install)
if(TARGET weft_python)
  add_subdirectory(python)
endif()
