weft_library(discovery PUBLIC weft::wire)
