weft_library(sim PUBLIC weft::wire)
