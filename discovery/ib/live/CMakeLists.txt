# Discovery of a real InfiniBand fabric.

option(WEFT_LIVE "Build discovery of real InfiniBand fabrics, if libibnetdisc is there" ON)
find_path(IBNETDISC_INCLUDE_DIR infiniband/ibnetdisc.h)
find_library(IBNETDISC_LIBRARY ibnetdisc)
find_library(IBUMAD_LIBRARY ibumad)

if(WEFT_LIVE AND IBNETDISC_INCLUDE_DIR AND IBNETDISC_LIBRARY AND IBUMAD_LIBRARY)
  target_sources(weft_discovery PRIVATE ibnetdisc.cpp umad_transport.cpp)
  target_include_directories(weft_discovery SYSTEM PRIVATE ${IBNETDISC_INCLUDE_DIR})
  target_link_libraries(weft_discovery PRIVATE ${IBNETDISC_LIBRARY} ${IBUMAD_LIBRARY})
else()
  message(STATUS "Leaving out `weft discover ib --live`")
  target_sources(weft_discovery PRIVATE absent/live.cpp)
endif()
