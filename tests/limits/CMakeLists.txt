# A sanitizer cannot run under a cap on the address space.
if(EVERYSHAPE_PYTHON AND NOT EVERYSHAPE_SANITIZE)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  add_test(NAME limits COMMAND ${Python_EXECUTABLE} -B -m pytest tests/limits
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(limits PROPERTIES ENVIRONMENT EVERYSHAPE=$<TARGET_FILE:everyshape>)
endif()
