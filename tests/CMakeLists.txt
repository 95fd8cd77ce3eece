pkg_check_modules(CMOCKA QUIET IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
  es_missing(cmocka libcmocka-dev)
endif()

add_library(test_support support/support.c support/bodies.c support/random_terms.c)
target_include_directories(test_support PUBLIC support ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC everyshape_library PkgConfig::CMOCKA m)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_tests})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()
target_sources(test_random_schedules PRIVATE unit/schedule_kernels.c unit/schedule_runs.c)
target_sources(test_schedule PRIVATE unit/schedule_runs.c)
target_link_libraries(test_oracles PRIVATE PkgConfig::ISL)
foreach(name test_boxes test_questions test_sarif)
  target_link_libraries(${name} PRIVATE PkgConfig::JANSSON)
endforeach()

file(GLOB golden_outputs CONFIGURE_DEPENDS golden/*.out)
foreach(output ${golden_outputs})
  cmake_path(GET output STEM LAST_ONLY case)
  add_test(NAME golden/${case} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/golden.sh
           $<TARGET_FILE:everyshape> ${CMAKE_CURRENT_SOURCE_DIR}/golden/${case})
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS scripts/*.sh)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  add_test(NAME script/${name} COMMAND ${script} $<TARGET_FILE:everyshape> ${CMAKE_C_COMPILER}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
set_tests_properties(script/watched_reproducers PROPERTIES SKIP_RETURN_CODE 77)

add_subdirectory(differential)
add_subdirectory(docs)
add_subdirectory(faults)
add_subdirectory(fuzz)
add_subdirectory(limits)
add_subdirectory(regions)
add_subdirectory(traps)

if(EVERYSHAPE_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1)
  if(EVERYSHAPE_SANITIZE)
    # The interpreter is not built with the sanitizer, and frees little at exit.
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
                    OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
    list(APPEND environment LD_PRELOAD=${runtime} ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc)
  endif()
  add_test(NAME python COMMAND ${Python_EXECUTABLE} -m pytest tests/python
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(python PROPERTIES ENVIRONMENT "${environment}")
endif()

# Scripts compile these together with the output of `opt`. They are listed here for the linter.
add_library(optimised_drivers OBJECT EXCLUDE_FROM_ALL optimised/driver.c optimised/vector_math.c)
add_library(install_client OBJECT EXCLUDE_FROM_ALL install/client/client.c) # Likewise.
target_link_libraries(install_client PRIVATE everyshape_library)
