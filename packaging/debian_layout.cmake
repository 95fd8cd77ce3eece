# Run by `cpack` on the files that it has staged, where Debian wants them otherwise.
set(share "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")
file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
configure_file("${share}/doc/everyshape/LICENSE" "${share}/doc/everyshape/copyright" COPYONLY)
execute_process(COMMAND gzip -9n "${share}/man/man1/everyshape.1" COMMAND_ERROR_IS_FATAL ANY)
