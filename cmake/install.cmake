# The command, the libraries with their headers and CMake package, the scenarios and the manual.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/weft)

install(TARGETS weft)
if(TARGET weft_opensm)
  add_dependencies(weft weft_opensm) # Building the command then builds all that is installed.
endif()
foreach(folder IN LISTS library_folders)
  install(TARGETS weft_${folder} EXPORT weft-targets)
  install(DIRECTORY ${folder} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/weft
    FILES_MATCHING PATTERN *.hpp PATTERN *.def)
endforeach()

install(EXPORT weft-targets NAMESPACE weft:: DESTINATION ${package_folder})
write_basic_package_version_file(weft-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/weft-config.cmake cmake/dependencies.cmake ${PROJECT_BINARY_DIR}/weft-config-version.cmake
  DESTINATION ${package_folder})

install(DIRECTORY examples scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/weft)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
