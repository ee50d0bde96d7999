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
