# What is installed. A wheel has the component `command`, and the extension of python/.
include(GNUInstallDirs)

if(SKBUILD)
  set(bin ${SKBUILD_SCRIPTS_DIR})
  set(share ${SKBUILD_DATA_DIR}/share)
  set(man ${share}/man)
else()
  set(bin ${CMAKE_INSTALL_BINDIR})
  set(share ${CMAKE_INSTALL_DATADIR})
  set(man ${CMAKE_INSTALL_MANDIR})
endif()

configure_file(everyshape.1.in everyshape.1 @ONLY)
install(TARGETS everyshape DESTINATION ${bin} COMPONENT command)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/everyshape.1 DESTINATION ${man}/man1 COMPONENT command)
install(FILES completion.bash RENAME everyshape
        DESTINATION ${share}/bash-completion/completions COMPONENT command)
install(FILES completion.zsh RENAME _everyshape
        DESTINATION ${share}/zsh/site-functions COMPONENT command)
install(FILES completion.fish RENAME everyshape.fish
        DESTINATION ${share}/fish/vendor_completions.d COMPONENT command)
install(FILES ../README.md ../LICENSE DESTINATION ${share}/doc/everyshape COMPONENT command)
install(DIRECTORY ../docs ../examples DESTINATION ${share}/doc/everyshape COMPONENT command
        PATTERN __pycache__ EXCLUDE)

if(NOT SKBUILD)
  add_dependencies(everyshape everyshape_shared) # To build the command is enough for installing.
  include(libraries.cmake)
  if(PROJECT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
    include(debian.cmake)
  endif()
endif()
