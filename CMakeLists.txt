cmake_minimum_required(VERSION 3.22)
project(wordwarp VERSION 0.1.0 LANGUAGES CXX)

option(WORDWARP_CUDA "Use CUDA if a toolkit is found" ON)
option(WORDWARP_MPI "Build the MPI plug-in if MPI is found" ON)
option(WORDWARP_PYTHON "Build the Python package, which needs nanobind" OFF)
option(WORDWARP_PRECOMPILE "Precompile common headers, which suits a first build and defeats ccache" OFF)
option(WORDWARP_WERROR "Treat warnings as errors" OFF)
option(WORDWARP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(WORDWARP_FUZZ "Build the libFuzzer targets, with Clang and WORDWARP_SANITIZE" OFF)
set(WORDWARP_GPU_ARCHITECTURES all CACHE STRING "all, or a list such as 86;90")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# In a wheel the programs and their files lie inside the package.
if(SKBUILD)
  set(WORDWARP_HOME wordwarp/)
  set(WORDWARP_DATA ${SKBUILD_DATA_DIR}/)
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Cuda.cmake)
include(cmake/Layers.cmake)

find_package(rapidcheck QUIET)
option(WORDWARP_TESTS "Build the tests, the benchmarks and the CUDA emulator" ${rapidcheck_FOUND})

add_library(wordwarp_options INTERFACE)
target_include_directories(wordwarp_options INTERFACE include)
set(warnings -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers $<$<BOOL:${WORDWARP_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  list(APPEND warnings -Wno-restrict) # GCC 12 raises it falsely inside std::string.
endif()
if(WORDWARP_PRECOMPILE)
  set(warnings -w) # With precompiled headers, GCC 12 warns falsely of code inside them.
endif()
target_compile_options(wordwarp_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${warnings};-fno-semantic-interposition>")
if(WORDWARP_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(wordwarp_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${sanitizers}>")
  target_link_options(wordwarp_options INTERFACE ${sanitizers})
endif()

if(WORDWARP_FUZZ)
  target_compile_options(wordwarp_options INTERFACE -fsanitize=fuzzer-no-link)
  add_executable(fuzz tests/fuzz/targets.cpp)
  target_link_libraries(fuzz PRIVATE wordwarp -fsanitize=fuzzer)
endif()

add_subdirectory(src)
add_subdirectory(apps)
if(WORDWARP_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()

if(WORDWARP_PYTHON OR SKBUILD)
  add_subdirectory(python)
endif()
if(NOT SKBUILD)
  include(cmake/Package.cmake)
endif()
