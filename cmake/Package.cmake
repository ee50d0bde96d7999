# What `cmake --install` adds for find_package(wordwarp). The library is shared, so that its users
# need none of our dependencies' headers, and no CUDA toolkit.
add_library(wordwarp_shared SHARED src/host/device/no_emulation.cpp)
get_target_property(parts wordwarp LINK_LIBRARIES)
target_link_libraries(wordwarp_shared PRIVATE ${parts})
target_include_directories(wordwarp_shared INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(wordwarp_shared INTERFACE cxx_std_20)
# A program with a CUDA runtime of its own must not meet ours.
target_link_options(wordwarp_shared PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic-functions)
set_target_properties(wordwarp_shared PROPERTIES OUTPUT_NAME wordwarp EXPORT_NAME wordwarp
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/wordwarp)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(wordwarp-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS wordwarp_shared EXPORT wordwarp)
install(EXPORT wordwarp FILE wordwarp-config.cmake NAMESPACE wordwarp:: DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/wordwarp-config-version.cmake DESTINATION ${package_folder})
install(DIRECTORY include/wordwarp TYPE INCLUDE)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
