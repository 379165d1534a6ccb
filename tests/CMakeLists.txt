find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_compile_options(-O0) # The work under test is in the libraries; this halves the build time.

file(GLOB helper_sources CONFIGURE_DEPENDS helpers/*.cpp)
add_library(weft_test_helpers STATIC ${helper_sources})
target_link_libraries(weft_test_helpers PUBLIC weft::topologies GTest::gmock rapidcheck)
set_source_files_properties(helpers/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "WEFT_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";WEFT_BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")

# One executable for each folder; tests/cli drives the built command.
foreach(folder support topologies routing wire sim discovery harness report cli)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE
    weft_test_helpers weft::report Boost::headers TBB::tbb GTest::gmock_main)
  gtest_discover_tests(test_${folder} TEST_PREFIX ${folder}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    NO_PRETTY_VALUES PROPERTIES TIMEOUT 600 ENVIRONMENT RC_PARAMS=seed=1)
endforeach()
if(TARGET test_cli)
  add_dependencies(test_cli weft)
endif()
