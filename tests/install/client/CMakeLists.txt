cmake_minimum_required(VERSION 3.20)
project(client LANGUAGES C)
find_package(everyshape ${WANTED} REQUIRED)

add_executable(shared client.c)
target_link_libraries(shared PRIVATE everyshape::everyshape)
add_executable(static client.c)
target_link_libraries(static PRIVATE everyshape::static)
