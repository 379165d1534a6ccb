weft_library(routing PUBLIC weft::topologies PRIVATE Boost::headers TBB::tbb ${CMAKE_DL_LIBS})
