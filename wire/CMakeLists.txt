weft_library(wire PUBLIC weft::routing)
