weft_library(report FRONT_END PUBLIC weft::harness weft::planning
  PRIVATE Boost::headers ICU::uc PkgConfig::RE2 pugixml::pugixml)
file(GLOB layout_sources layout/*.cpp)
set_source_files_properties(${layout_sources} PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O2> SKIP_PRECOMPILE_HEADERS ON) # Those fit one level of optimisation only.

# The page's sources and its plotting library become two strings of the library.
find_program(WEFT_ESBUILD esbuild REQUIRED)
find_file(WEFT_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)
find_file(WEFT_CHART_JS_LICENSE copyright PATHS /usr/share/doc/libjs-chart.js NO_DEFAULT_PATH REQUIRED)
set(web ${CMAKE_CURRENT_SOURCE_DIR}/page/web)
file(GLOB web_files CONFIGURE_DEPENDS ${web}/*)
add_custom_command(OUTPUT page_text.cpp BYPRODUCTS page.js VERBATIM
  COMMAND ${CMAKE_COMMAND} -E chdir ${web} ${WEFT_ESBUILD} main.js --bundle --log-level=warning
          --outfile=${CMAKE_CURRENT_BINARY_DIR}/page.js
  COMMAND ${CMAKE_COMMAND} -DWEB=${web} -DSCRIPT=page.js -DCHART_JS=${WEFT_CHART_JS}
          -DCHART_JS_LICENSE=${WEFT_CHART_JS_LICENSE} -DOUTPUT=page_text.cpp -P ${PROJECT_SOURCE_DIR}/cmake/page.cmake
  DEPENDS ${web_files} ${WEFT_CHART_JS} ${PROJECT_SOURCE_DIR}/cmake/page.cmake)
target_sources(weft_report PRIVATE page_text.cpp)
set_source_files_properties(page_text.cpp PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
