weft_library(discovery PUBLIC weft::wire PRIVATE Boost::headers ${CMAKE_DL_LIBS} EXCLUDE ib/live)
include(${PROJECT_SOURCE_DIR}/cmake/rule_interface.cmake)
add_subdirectory(ib/live)
