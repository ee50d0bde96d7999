# Object libraries, so that the tests can link the same programs against the emulator.
function(wordwarp_app_objects target)
  add_library(${target} OBJECT ${ARGN})
  target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(${target} PRIVATE WORDWARP_VERSION="${PROJECT_VERSION}")
  get_property(layers GLOBAL PROPERTY WORDWARP_LAYERS)
  target_link_libraries(${target} PRIVATE ${layers} CLI11::CLI11 nlohmann_json::nlohmann_json)
endfunction()

wordwarp_app_objects(wordwarp_cli
  common/console.cpp common/flag_groups.cpp common/flags.cpp common/program.cpp)
wordwarp_app_objects(gpu_w2v_objects
  gpu_w2v/eval.cpp gpu_w2v/main.cpp gpu_w2v/selftest.cpp gpu_w2v/similar.cpp gpu_w2v/train.cpp
  gpu_w2v/train_report.cpp gpu_w2v/train_request.cpp)

add_executable(gpu_w2v)
target_link_libraries(gpu_w2v PRIVATE gpu_w2v_objects wordwarp_cli wordwarp)
install(TARGETS gpu_w2v)
add_custom_target(programs DEPENDS gpu_w2v)
