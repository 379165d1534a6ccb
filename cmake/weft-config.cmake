# find_package(weft) gives a target for each folder: weft::topologies, weft::routing and so on.

include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/weft-targets.cmake)
