weft_library(discovery PUBLIC weft::wire EXCLUDE ib/live ib/opensm)
add_subdirectory(ib/live)
add_subdirectory(ib/opensm)
