# Three components. "runtime": the command with its manual, completion, scenarios and schemas, and the libraries that
# other programs load. "development": the static libraries with their headers and CMake package.
# "python", which python/ installs: the module.

install(TARGETS weft)
foreach(part weft_opensm weft_python)
  if(TARGET ${part})
    add_dependencies(weft ${part}) # Building the command then builds all that is installed.
  endif()
endforeach()

install(FILES ${PROJECT_BINARY_DIR}/weft.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES cli/shells/weft.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME weft)
install(FILES cli/shells/weft.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _weft)
install(FILES cli/shells/weft.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install(DIRECTORY examples scenarios schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/weft
  PATTERN build EXCLUDE PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

# The licence, with the notices of what is compiled into the command.
file(READ LICENSE copyright)
function(weft_add_notice subject file)
  if(EXISTS ${file})
    file(READ ${file} notice)
  else()
    set(notice "Its notice comes with its source.\n")
  endif()
  set(copyright "${copyright}\n\n== ${subject}\n\n${notice}" PARENT_SCOPE)
endfunction()
string(APPEND copyright "\nThe command also holds code from the headers of Boost (Boost Software License 1.0), Eigen\n"
  "(MPL 2.0; unchanged, as Debian's source package eigen3 has it), Spectra (the same, in spectra),\n"
  "fmt (MIT), and Highway and oneTBB\n"
  "(Apache 2.0). On Debian, see /usr/share/common-licenses/MPL-2.0 and /usr/share/common-licenses/Apache-2.0.\n")
weft_add_notice("Chart.js, which is embedded in the command and in each page that it writes" ${WEFT_CHART_JS_LICENSE})
weft_add_notice("CLI11, which is compiled in" /usr/share/doc/libcli11-dev/copyright)
weft_add_notice("JSON for Modern C++, which is compiled in" /usr/share/doc/nlohmann-json3-dev/copyright)
if(TARGET weft_python)
  weft_add_notice("pybind11, which is compiled into the Python module" /usr/share/doc/pybind11-dev/copyright)
endif()
file(WRITE ${PROJECT_BINARY_DIR}/copyright "${copyright}")
install(FILES README.md CHANGELOG.md ${PROJECT_BINARY_DIR}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME development)
foreach(folder IN LISTS library_folders)
  install(TARGETS weft_${folder} EXPORT weft-targets)
endforeach()
# The headers that the manual shows, and those that they include.
file(STRINGS cmake/public_headers.txt public_headers)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/public_headers.txt)
foreach(header IN LISTS public_headers)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/weft/${folder})
endforeach()

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/weft)
install(EXPORT weft-targets NAMESPACE weft:: DESTINATION ${package_folder})
write_basic_package_version_file(weft-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/weft-config.cmake cmake/dependencies.cmake ${PROJECT_BINARY_DIR}/weft-config-version.cmake
  DESTINATION ${package_folder})
