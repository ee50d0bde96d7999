# Sets WORDWARP_HAS_CUDA, and enables the language where a toolkit is present.
set(WORDWARP_HAS_CUDA OFF)
if(WORDWARP_CUDA)
  find_package(CUDAToolkit 12 QUIET)
endif()
if(NOT WORDWARP_CUDA OR NOT CUDAToolkit_FOUND OR NOT CUDAToolkit_NVCC_EXECUTABLE)
  message(STATUS "wordwarp: building without CUDA")
  return()
endif()

if(WORDWARP_GPU_ARCHITECTURES STREQUAL "all")
  # Machine code runs on later cards of the same major version; PTX covers the rest.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 86-real 89-real 90)
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
    list(APPEND CMAKE_CUDA_ARCHITECTURES 100-real 120-real)
  endif()
else()
  set(CMAKE_CUDA_ARCHITECTURES ${WORDWARP_GPU_ARCHITECTURES})
endif()

if(NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
set(CMAKE_CUDA_RUNTIME_LIBRARY None) # Linked by name, so that the emulator can take its place.
enable_language(CUDA)
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION) # CMake learnt the flag in 3.25.2.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
endif()
set(CMAKE_CUDA_STANDARD 20)
set(WORDWARP_HAS_CUDA ON)
# The header alone: the library is loaded when a second GPU is used.
find_path(WORDWARP_NCCL_INCLUDE nccl.h HINTS ${CUDAToolkit_INCLUDE_DIRS} ENV NCCL_HOME PATH_SUFFIXES include)
message(STATUS "wordwarp: CUDA ${CUDAToolkit_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
