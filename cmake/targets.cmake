# Compiler settings, and the helpers that turn a folder into a target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON) # Plug-ins link the static libraries.
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# Without contraction, floating-point results are the same on every processor.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    -ffp-contract=off -fno-semantic-interposition $<$<BOOL:${WEFT_WERROR}>:-Werror>)

# Sets `variable` to the sources below the current folder, less the subfolders that follow.
function(weft_sources variable)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  foreach(excluded IN LISTS ARGN)
    list(FILTER sources EXCLUDE REGEX "^${excluded}/")
  endforeach()
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Parsing library headers is a third of a build, so those that most sources need are parsed once.
set(standard_headers <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory> <numeric> <optional>
  <ranges> <set> <span> <string> <unordered_map> <variant> <vector> <fmt/format.h>)

# weft_parsed_headers(NAME HEADER...): a target whose precompiled headers others reuse.
function(weft_parsed_headers name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_precompile_headers(${name} PRIVATE ${ARGN})
  target_link_libraries(${name} PRIVATE fmt::fmt)
endfunction()

# Compiles the sources of each folder as one unit, so that the headers and templates which they share are compiled once.
# File-private names must therefore differ within a folder.
function(weft_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${WEFT_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "${target}/${folder}" unit)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
  endforeach()
endfunction()

# For a target that mostly builds text and JSON: full optimisation would double its build time and gain little.
function(weft_front_end target)
  target_precompile_headers(${target} REUSE_FROM weft_json_headers)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1> -fPIC)
endfunction()

# weft_library(NAME [FRONT_END] [PUBLIC targets...] [PRIVATE targets...] [EXCLUDE subfolders...])
# Builds the current folder as weft::NAME.
function(weft_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "FRONT_END" "" "PUBLIC;PRIVATE;EXCLUDE")
  weft_sources(sources ${arg_EXCLUDE})
  add_library(weft_${name} STATIC ${sources} CMakeLists.txt)
  add_library(weft::${name} ALIAS weft_${name})
  set_target_properties(weft_${name} PROPERTIES EXPORT_NAME ${name} LINKER_LANGUAGE CXX)
  target_compile_features(weft_${name} PUBLIC cxx_std_20)
  target_include_directories(weft_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/weft>)
  target_link_libraries(weft_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  weft_compile_by_folder(weft_${name} ${sources})
  if(arg_FRONT_END)
    weft_front_end(weft_${name})
  else()
    target_precompile_headers(weft_${name} REUSE_FROM weft_standard_headers)
  endif()
endfunction()
