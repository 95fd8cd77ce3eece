# `cpack` makes a .deb.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The everyshape maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
string(CONCAT CPACK_DEBIAN_PACKAGE_DESCRIPTION
       "It checks C kernels, loop IR and ONNX models, and compiles naive loops into fast C.\n"
       "This package holds the command, and the C library with its headers.")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# What is loaded, included or run, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libclang1-${LIBCLANG_VERSION}, libclang-common-${LIBCLANG_VERSION}-dev, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "z3, gcc | c-compiler")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libisl-dev, libgmp-dev") # For the static library.

set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
