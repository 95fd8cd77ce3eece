# What the library and the program are built from.
find_package(PkgConfig QUIET)
if(NOT PKG_CONFIG_FOUND)
  es_missing(pkg-config pkg-config)
endif()

foreach(module isl gmp jansson)
  string(TOUPPER ${module} name)
  pkg_check_modules(${name} QUIET IMPORTED_TARGET ${module})
  if(NOT ${name}_FOUND)
    list(APPEND missing_modules ${module})
    list(APPEND missing_packages lib${module}-dev)
  endif()
endforeach()
if(missing_modules)
  list(JOIN missing_modules ", " missing_modules)
  es_missing("${missing_modules}" ${missing_packages})
endif()
target_link_libraries(PkgConfig::ISL INTERFACE PkgConfig::GMP)

find_package(Threads REQUIRED)
add_library(library_dependencies INTERFACE)
target_link_libraries(library_dependencies INTERFACE
  PkgConfig::ISL Threads::Threads m ${CMAKE_DL_LIBS})

include(${CMAKE_CURRENT_LIST_DIR}/libclang.cmake)
