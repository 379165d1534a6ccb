find_package(benchmark REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_bench.cpp)
add_executable(weft_bench ${sources})
target_link_libraries(weft_bench PRIVATE weft::report benchmark::benchmark_main)
set_target_properties(weft_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
