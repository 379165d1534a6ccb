weft_library(wire PUBLIC weft::routing)
target_link_libraries(weft_wire PRIVATE Boost::headers netsnmp)
