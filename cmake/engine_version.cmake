# Run with -P: writes the version of the built-in engines as C++. It holds a digest of their sources, so that a sweep
# notices a changed engine without anyone raising a number. Takes VERSION, SOURCES and OUTPUT.

set(digests "")
foreach(file IN LISTS SOURCES)
  file(SHA256 ${file} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 digest ${digests})
string(SUBSTRING ${digest} 0 12 digest)
file(WRITE ${OUTPUT} "namespace weft::sweep {\n"
  "extern const char* const built_in_engine_version = \"${VERSION}+${digest}\";\n}\n")
