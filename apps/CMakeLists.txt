# These are object libraries, so that the tests can link the same programs against the emulator.
# They see none of the library's private headers.
function(wordwarp_app_objects target)
  add_library(${target} OBJECT ${ARGN})
  target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(${target} PRIVATE WORDWARP_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${target} PRIVATE
    wordwarp_options CLI11::CLI11 fmt::fmt PkgConfig::XxHash nlohmann_json::nlohmann_json)
  wordwarp_unite(${target})
endfunction()

function(wordwarp_program name)
  list(TRANSFORM ARGN PREPEND ${name}/)
  wordwarp_app_objects(${name}_objects ${ARGN})
  add_executable(${name})
  target_link_libraries(${name} PRIVATE ${name}_objects wordwarp_cli wordwarp)
  install(TARGETS ${name} DESTINATION ${WORDWARP_HOME}bin COMPONENT programs)
  add_dependencies(programs ${name})
endfunction()

add_custom_target(programs)
add_dependencies(programs wordwarp_http wordwarp_xlsx)
if(TARGET wordwarp_mpi)
  add_dependencies(programs wordwarp_mpi)
endif()
wordwarp_app_objects(wordwarp_cli
  common/command_line.cpp common/console.cpp common/file_names.cpp common/gpu_times.cpp common/program.cpp
  common/selftest.cpp)
wordwarp_program(gpu_concord
  batch.cpp browser.cpp compare.cpp destination.cpp index.cpp info.cpp kwic.cpp lines_job.cpp lists.cpp main.cpp
  serve.cpp process.cpp sort.cpp source.cpp tag.cpp train_tagger.cpp)
set_target_properties(gpu_concord PROPERTIES BUILD_RPATH ${PROJECT_BINARY_DIR}/lib/wordwarp)
wordwarp_program(gpu_w2v
  align.cpp analogy.cpp change.cpp cluster.cpp convert.cpp eval.cpp main.cpp phrases.cpp plot.cpp
  queries.cpp similar.cpp train.cpp train_outputs.cpp train_report.cpp train_request.cpp tune.cpp
  vector.cpp vector_files.cpp word2vec_flags.cpp)
wordwarp_program(gpu_triples load.cpp main.cpp query.cpp store_flags.cpp)

# gpu_concord looks for its sample in ../share, from its own folder.
file(COPY ${PROJECT_SOURCE_DIR}/corpora/sample DESTINATION ${PROJECT_BINARY_DIR}/share/wordwarp)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/corpora/sample DESTINATION ${WORDWARP_HOME}share/wordwarp
  COMPONENT programs)

# This puts the page in a desktop's menu. The entry finds gpu_concord on the PATH.
install(FILES gpu_concord/wordwarp.desktop DESTINATION ${WORDWARP_DATA}share/applications
  COMPONENT programs)

# bash loads a command's completion from a file of its name.
foreach(program gpu_concord gpu_triples gpu_w2v wordwarp)
  set(completion ${PROJECT_BINARY_DIR}/share/bash-completion/completions/${program})
  file(WRITE ${completion} "complete -o default -C '${program} --complete' ${program}\n")
  install(FILES ${completion} DESTINATION ${WORDWARP_DATA}share/bash-completion/completions
    COMPONENT programs)
endforeach()
