# With clang, run.sh links the targets to libFuzzer. Otherwise they replay the starting inputs.
option(EVERYSHAPE_FUZZ "Link the fuzz targets to libFuzzer" OFF)

add_library(fuzz_support OBJECT target.c)
target_include_directories(fuzz_support PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fuzz_support PUBLIC everyshape_library PkgConfig::JANSSON)

foreach(name formulas directives te onnx)
  add_executable(fuzz_${name} fuzz_${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support)
  if(EVERYSHAPE_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz_${name} PRIVATE replay.c)
    add_test(NAME fuzz/${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/replay.sh ${name} $<TARGET_FILE:fuzz_${name}>)
  endif()
endforeach()

add_library(onnx_mutator OBJECT EXCLUDE_FROM_ALL onnx_mutator.c)
target_link_libraries(onnx_mutator PRIVATE fuzz_support)
if(EVERYSHAPE_FUZZ)
  target_link_libraries(fuzz_onnx PRIVATE onnx_mutator)
endif()
