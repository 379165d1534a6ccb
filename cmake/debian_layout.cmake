# CPack runs this on the staged files, to do what Debian's policy asks beyond `cmake --install`.

set(runtime ${CPACK_TEMPORARY_DIRECTORY}/runtime/usr)

file(RENAME ${runtime}/share/zsh/site-functions ${runtime}/share/zsh/vendor-completions)

string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${runtime}/share/doc/weft/changelog "weft (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
  "  * Built from source.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${now}\n")
execute_process(COMMAND gzip -9n share/doc/weft/changelog share/man/man1/weft.1
  WORKING_DIRECTORY ${runtime} COMMAND_ERROR_IS_FATAL ANY)

# The other packages depend on the same version of weft, so they may share its copyright file.
foreach(component DEVELOPMENT PYTHON)
  if(CPACK_DEBIAN_${component}_PACKAGE_NAME)
    string(TOLOWER ${component} folder)
    set(docs ${CPACK_TEMPORARY_DIRECTORY}/${folder}/usr/share/doc)
    file(MAKE_DIRECTORY ${docs})
    file(CREATE_LINK weft ${docs}/${CPACK_DEBIAN_${component}_PACKAGE_NAME} SYMBOLIC)
  endif()
endforeach()

# Whatever the builder's umask.
execute_process(COMMAND chmod -R u+w,go=u-w ${CPACK_TEMPORARY_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)
