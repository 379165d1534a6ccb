weft_library(report PUBLIC weft::harness)
