weft_library(discovery PUBLIC weft::wire EXCLUDE ib/live)
add_subdirectory(ib/live)
