find_package(Boost REQUIRED COMPONENTS context)

add_library(wordwarp_simulations OBJECT interleaving.cpp lockstep_engine.cpp lockstep_parts.cpp
  lockstep_tiles.cpp)
target_include_directories(wordwarp_simulations PUBLIC .)
target_link_libraries(wordwarp_simulations PUBLIC Boost::context PRIVATE wordwarp_train)

function(wordwarp_benchmark name)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE ${ARGN} wordwarp_cli wordwarp)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
endfunction()

wordwarp_benchmark(gpu_throughput)
wordwarp_benchmark(simulate wordwarp_simulations)

# Its code is compiled once, so that the tests can run it on the emulator too.
add_library(gpu_corpus_objects OBJECT gpu_corpus.cpp)
target_link_libraries(gpu_corpus_objects PRIVATE wordwarp_cli wordwarp_io)
add_executable(gpu_corpus)
target_link_libraries(gpu_corpus PRIVATE gpu_corpus_objects wordwarp_cli wordwarp)
set_target_properties(gpu_corpus PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
if(WORDWARP_HAS_CUDA)
  add_executable(gpu_corpus_emulated)
  target_link_libraries(gpu_corpus_emulated PRIVATE gpu_corpus_objects wordwarp_cli wordwarp_emulated)
  set_target_properties(gpu_corpus_emulated PROPERTIES OUTPUT_NAME gpu_corpus
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/emulated)
endif()
