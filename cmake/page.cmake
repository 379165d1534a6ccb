# Run with -P: fills web/page.html with its style, script and plotting library, and writes it as C++.
# Takes WEB (the folder), SCRIPT, CHART_JS, CHART_JS_LICENSE and OUTPUT.

file(READ ${WEB}/page.html page)
file(READ ${WEB}/page.css style)
file(READ ${SCRIPT} script)
file(READ ${CHART_JS} chart_js)
file(READ ${CHART_JS_LICENSE} chart_js_license)
string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" chart_js "${chart_js}")
set(data ")weft_page\";\nextern const std::string_view page_tail = R\"weft_page(")
string(CONFIGURE "${page}" page @ONLY)
file(WRITE ${OUTPUT} "#include <string_view>\nnamespace weft::page {\n"
  "extern const std::string_view page_head = R\"weft_page(${page})weft_page\";\n}\n")
