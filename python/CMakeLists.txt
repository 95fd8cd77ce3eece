# The extension everyshape._core, on CPython's limited API. Outside a wheel's build, the package is
# put together in python/ under the build folder.
find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  es_missing("Python 3.10 or newer, with its headers" python3-dev)
endif()

file(GLOB binding_sources CONFIGURE_DEPENDS binding/*.c)
add_library(python_core MODULE ${binding_sources})
set_target_properties(python_core PROPERTIES
  OUTPUT_NAME _core PREFIX "" SUFFIX .abi3.so C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/everyshape)
target_compile_definitions(python_core PRIVATE Py_LIMITED_API=0x030A0000)
target_link_libraries(python_core PRIVATE everyshape_library Python::Module m)
target_link_options(python_core PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)

if(SKBUILD)
  install(TARGETS python_core DESTINATION everyshape COMPONENT python)
else()
  file(GLOB package_files CONFIGURE_DEPENDS everyshape/*.py)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/everyshape)
  foreach(path ${package_files})
    cmake_path(GET path FILENAME name)
    file(CREATE_LINK ${path} ${CMAKE_CURRENT_BINARY_DIR}/everyshape/${name} SYMBOLIC)
  endforeach()
endif()
