weft_library(routing PUBLIC weft::topologies PRIVATE Boost::headers hwy::hwy TBB::tbb ${CMAKE_DL_LIBS})

file(GLOB_RECURSE engine_sources engines/*.cpp)
set_source_files_properties(${engine_sources} PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> SKIP_PRECOMPILE_HEADERS ON) # Those fit one level of optimisation only.
