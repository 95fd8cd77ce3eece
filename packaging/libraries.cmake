# The libraries, their headers, and the files by which pkg-config and CMake find them.
include(CMakePackageConfigHelpers)

# Plain flags, so that no user of the shared library needs the packages of these.
set(static_flags ${ISL_LDFLAGS} ${GMP_LDFLAGS} -lm -l${CMAKE_DL_LIBS} -pthread)
list(TRANSFORM CMAKE_C_IMPLICIT_LINK_DIRECTORIES PREPEND -L OUTPUT_VARIABLE usual_folders)
list(REMOVE_ITEM static_flags -l ${usual_folders})
list(REMOVE_DUPLICATES static_flags)
foreach(flag ${static_flags})
  set_property(TARGET everyshape_library APPEND
               PROPERTY INTERFACE_LINK_LIBRARIES $<INSTALL_INTERFACE:${flag}>)
endforeach()

set_target_properties(everyshape_shared PROPERTIES EXPORT_NAME everyshape)
set_target_properties(everyshape_library PROPERTIES EXPORT_NAME static)
install(TARGETS everyshape_shared everyshape_library EXPORT libraries
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/everyshape TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/everyshape)
write_basic_package_version_file(everyshape-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT libraries NAMESPACE everyshape:: FILE everyshape-targets.cmake
        DESTINATION ${package_folder})
install(FILES everyshape-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/everyshape-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN static_flags " " static_flags)
configure_file(everyshape.pc.in everyshape.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/everyshape.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
