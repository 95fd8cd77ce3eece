if(EVERYSHAPE_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  add_test(NAME traps/c COMMAND ${Python_EXECUTABLE} -m pytest tests/traps
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set(environment EVERYSHAPE=$<TARGET_FILE:everyshape> PYTHONDONTWRITEBYTECODE=1)
  set_tests_properties(traps/c PROPERTIES ENVIRONMENT "${environment}")
endif()
