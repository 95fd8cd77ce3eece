cmake_minimum_required(VERSION 3.20)
project(everyshape VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Proves tensor code for every size, or finds the smallest size that breaks it")

option(EVERYSHAPE_TESTS "Build the tests" OFF)
option(EVERYSHAPE_PYTHON "Build the Python extension" OFF)
option(EVERYSHAPE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(EVERYSHAPE_COVERAGE "Count the lines that run, for gcov" OFF)
option(EVERYSHAPE_WERROR "Make warnings errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_XOPEN_SOURCE=700)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wpedantic -Werror=switch
                    -Wno-missing-field-initializers -ffp-contract=off -fno-semantic-interposition)
if(EVERYSHAPE_WERROR)
  add_compile_options(-Werror)
endif()
if(EVERYSHAPE_SANITIZE)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
if(EVERYSHAPE_COVERAGE)
  add_compile_options(-Og --coverage)
  add_link_options(--coverage)
endif()

include(cmake/missing.cmake)
include(cmake/dependencies.cmake)

file(GLOB library_sources CONFIGURE_DEPENDS src/*/*.c)
add_library(everyshape_library STATIC ${library_sources})
add_library(everyshape::everyshape ALIAS everyshape_library)
set_target_properties(everyshape_library PROPERTIES OUTPUT_NAME everyshape C_VISIBILITY_PRESET hidden)
target_include_directories(everyshape_library
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
target_include_directories(everyshape_library SYSTEM PRIVATE ${LIBCLANG_INCLUDE_DIR})
target_compile_definitions(everyshape_library PRIVATE
  ES_VERSION="${PROJECT_VERSION}"
  ES_LIBCLANG="${LIBCLANG_LIBRARY}"
  ES_CLANG_HEADERS="${LIBCLANG_RESOURCE_HEADERS}")
set_source_files_properties(src/cfront/clang.c PROPERTIES
  COMPILE_DEFINITIONS ES_LIBCLANG_VERSION=${LIBCLANG_VERSION})
target_link_libraries(everyshape_library PRIVATE $<BUILD_INTERFACE:library_dependencies>)

# Of the same objects. Before 1.0, a minor release may change the layout of a struct.
add_library(everyshape_shared SHARED $<TARGET_OBJECTS:everyshape_library>)
set_target_properties(everyshape_shared PROPERTIES OUTPUT_NAME everyshape LINKER_LANGUAGE C
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_libraries(everyshape_shared PRIVATE library_dependencies)

file(GLOB program_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(everyshape ${program_sources})
target_link_libraries(everyshape PRIVATE everyshape_library PkgConfig::JANSSON Threads::Threads)

add_executable(elementwise_strides examples/elementwise_strides.c)
target_link_libraries(elementwise_strides PRIVATE everyshape_library)

add_executable(prover_bench bench/prover/ours.c)
target_link_libraries(prover_bench PRIVATE everyshape_library PkgConfig::JANSSON)

add_subdirectory(packaging)

if(EVERYSHAPE_PYTHON)
  add_subdirectory(python)
endif()

if(EVERYSHAPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
