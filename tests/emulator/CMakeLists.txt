find_package(Boost REQUIRED COMPONENTS context)

add_library(wordwarp_emulator OBJECT
  access_hooks.cpp block.cpp fake_cublas.cpp fake_primitives.cpp memory.cpp runtime_devices.cpp
  runtime_streams.cpp shared_memory.cpp streams.cpp)
if(WORDWARP_NCCL_INCLUDE)
  target_sources(wordwarp_emulator PRIVATE fake_nccl.cpp)
  target_include_directories(wordwarp_emulator SYSTEM PUBLIC ${WORDWARP_NCCL_INCLUDE})
else()
  target_sources(wordwarp_emulator PRIVATE no_fake_nccl.cpp)
endif()
target_include_directories(wordwarp_emulator PUBLIC ..)
target_include_directories(wordwarp_emulator SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(wordwarp_emulator PUBLIC wordwarp_device wordwarp_kernel_headers Boost::context)
string(REGEX MATCH "[0-9]+" capability "${CMAKE_CUDA_ARCHITECTURES};90")
set_source_files_properties(runtime_devices.cpp PROPERTIES
  COMPILE_DEFINITIONS WORDWARP_BUILT_CAPABILITY=${capability})
# AddressSanitizer cannot follow fibers; the emulator's own checks stand in for it in kernels.
set_source_files_properties(access_hooks.cpp block.cpp memory.cpp shared_memory.cpp PROPERTIES
  COMPILE_OPTIONS "-O2;-fno-sanitize=address")

# wordwarp_emulate(<target> <file.cu>...) makes an object library of kernels compiled by g++.
function(wordwarp_emulate target)
  add_library(${target} OBJECT ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS
    "-O2;-fno-sanitize=all;-fsanitize=thread;-ffp-contract=off;-Wno-unknown-pragmas;-include;emulator/device_code.hpp")
  target_link_libraries(${target} PRIVATE wordwarp_emulator)
endfunction()

wordwarp_emulate(wordwarp_emulated_kernels ${WORDWARP_KERNEL_SOURCES})
wordwarp_bundle(wordwarp_emulated wordwarp_emulated_kernels wordwarp_emulator)

add_custom_target(emulated_programs)
foreach(program gpu_concord gpu_triples gpu_w2v)
  add_executable(${program}_emulated)
  target_link_libraries(${program}_emulated PRIVATE ${program}_objects wordwarp_cli wordwarp_emulated)
  set_target_properties(${program}_emulated PROPERTIES
    OUTPUT_NAME ${program} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/emulated)
  add_dependencies(emulated_programs ${program}_emulated)
endforeach()

wordwarp_emulate(faulty_kernels faulty_kernels.cu)
wordwarp_test(emulator_tests SOURCES emulator_test.cpp LINKS faulty_kernels wordwarp_emulated)
