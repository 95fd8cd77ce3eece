# everyshape::everyshape is the shared library, and everyshape::static the static one.
include("${CMAKE_CURRENT_LIST_DIR}/everyshape-targets.cmake")
