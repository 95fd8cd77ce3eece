# Finds libclang 17 or newer. It is not linked: the library loads it when it first reads C.
# -DLIBCLANG_ROOT=DIR names another LLVM installation.
set(llvm_roots ${LIBCLANG_ROOT})
foreach(version 19 20 21 22 18 17)
  list(APPEND llvm_roots /usr/lib/llvm-${version})
endforeach()

find_path(LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS ${llvm_roots} PATH_SUFFIXES include)
if(LIBCLANG_INCLUDE_DIR)
  file(STRINGS ${LIBCLANG_INCLUDE_DIR}/clang-c/Index.h is_new_enough
       REGEX clang_getCursorBinaryOperatorKind)
  cmake_path(GET LIBCLANG_INCLUDE_DIR PARENT_PATH llvm_root)
endif()
if(is_new_enough)
  find_library(LIBCLANG_LINK NAMES clang HINTS ${llvm_root}/lib ${llvm_root}/lib64)
endif()
if(NOT is_new_enough OR NOT LIBCLANG_LINK)
  unset(LIBCLANG_INCLUDE_DIR CACHE)
  es_missing("libclang 17 or newer" libclang-19-dev)
endif()
file(REAL_PATH ${LIBCLANG_LINK} LIBCLANG_LIBRARY)

# Versions before 16 have a longer number here, and several may share a root.
file(GLOB resource_headers ${llvm_root}/lib*/clang/[1-9][0-9]/include/stddef.h)
if(NOT resource_headers)
  es_missing("clang's own headers under ${llvm_root}" libclang-common-19-dev)
endif()
list(GET resource_headers -1 stddef_header)
cmake_path(GET stddef_header PARENT_PATH LIBCLANG_RESOURCE_HEADERS)
string(REGEX REPLACE ".*/([0-9]+)/include$" "\\1" LIBCLANG_VERSION ${LIBCLANG_RESOURCE_HEADERS})
