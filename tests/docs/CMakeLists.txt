# The examples link against the installed library with plain flags, which a sanitizer rules out.
if(EVERYSHAPE_PYTHON AND NOT EVERYSHAPE_SANITIZE)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  add_test(NAME docs COMMAND ${Python_EXECUTABLE} -m pytest tests/docs
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1
                  EVERYSHAPE_BUILD=${PROJECT_BINARY_DIR})
  set_tests_properties(docs PROPERTIES ENVIRONMENT "${environment}")
endif()
