# WEFT_SANITIZE=address adds the address and undefined-behaviour sanitizers; thread, the thread sanitizer.
# WEFT_FUZZ adds libFuzzer's coverage counters to the first of these, and needs Clang.

set(WEFT_SANITIZE "" CACHE STRING "Sanitizers to build with: address or thread")
option(WEFT_FUZZ "Build the libFuzzer targets" OFF)

if(WEFT_SANITIZE STREQUAL "address")
  set(sanitizer_flags -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
elseif(WEFT_SANITIZE STREQUAL "thread")
  set(sanitizer_flags -fsanitize=thread)
elseif(WEFT_SANITIZE)
  message(FATAL_ERROR "WEFT_SANITIZE is address or thread, not '${WEFT_SANITIZE}'")
endif()

if(WEFT_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS")
  add_compile_options(${sanitizer_flags})
  add_link_options(${sanitizer_flags})
endif()
if(WEFT_FUZZ)
  if(NOT WEFT_SANITIZE STREQUAL "address" OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    message(FATAL_ERROR "WEFT_FUZZ needs Clang and WEFT_SANITIZE=address")
  endif()
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
