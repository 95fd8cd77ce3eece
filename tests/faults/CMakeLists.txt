add_library(jobs OBJECT jobs.c)
target_link_libraries(jobs PUBLIC test_support Threads::Threads)

foreach(name test_allocations test_threads)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE jobs)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)
  set_tests_properties(${name} PROPERTIES
                       ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/${name}_cache)
endforeach()
