weft_library(harness PUBLIC weft::sim weft::discovery)
