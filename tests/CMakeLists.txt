find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(wordwarp_test_support OBJECT
  reference/concordance.cpp reference/cql.cpp reference/examples.cpp reference/lists.cpp
  reference/tokenizer.cpp reference/trainer.cpp support/annotated.cpp support/concordance.cpp
  support/helpers.cpp support/lists.cpp support/main.cpp support/nearest.cpp
  support/queries.cpp support/ranks.cpp support/training.cpp)
target_include_directories(wordwarp_test_support PUBLIC .)
target_link_libraries(wordwarp_test_support PUBLIC wordwarp_stats wordwarp_triples wordwarp_tune
  GTest::gtest rapidcheck)

# wordwarp_test(<name> SOURCES ... LINKS ...) builds build/tests/<name> and lists its tests.
function(wordwarp_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LINKS")
  add_executable(${name} ${test_SOURCES})
  target_link_libraries(${name} PRIVATE wordwarp_test_support ${test_LINKS})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${name} TEST_PREFIX ${name}. NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
    PROPERTIES TIMEOUT 600)
endfunction()

# CI sets WORDWARP_NO_SKIPS, since a missing tool there would hide what these tests find.
function(wordwarp_skipped_test name reason)
  add_test(NAME ${name} COMMAND sh -c "echo ${reason}; test -n \"$WORDWARP_NO_SKIPS\" && exit 1; exit 77")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

wordwarp_test(host_tests
  SOURCES base/base_test.cpp base/options_test.cpp
    concord/cql_test.cpp concord/huge_index_test.cpp concord/index_test.cpp
    concord/sentences_test.cpp corpus/read_corpus_test.cpp sort/large_tally_test.cpp stats/lists_test.cpp
    device/choose_test.cpp io/archive_test.cpp io/container_test.cpp
    io/output_file_test.cpp sync/sync_test.cpp tagger/scorer_test.cpp
    text/decode_test.cpp text/tokenizer_test.cpp train/checkpoint_test.cpp
    train/cpu_kernel_test.cpp train/layout_test.cpp train/merge_test.cpp train/reference_test.cpp
    train/sampling_test.cpp train/sharing_test.cpp train/train_test.cpp
    vectors/neighbours_test.cpp vectors/vectors_test.cpp triples/store_test.cpp tune/tune_test.cpp
  LINKS wordwarp_simulations wordwarp)

if(WORDWARP_HAS_CUDA)
  add_subdirectory(emulator)
  add_library(kernel_test_objects OBJECT kernels/concordance_test.cpp kernels/merge_test.cpp
    kernels/nearest_test.cpp kernels/shared_library_test.cpp kernels/train_fused_test.cpp
    kernels/train_models_test.cpp)
  target_link_libraries(kernel_test_objects PRIVATE wordwarp_test_support)
  wordwarp_test(emulated_tests LINKS kernel_test_objects wordwarp_emulated)
  wordwarp_test(gpu_tests LINKS kernel_test_objects wordwarp)

  # Apart, because OpenBLAS is too large for the GPU bundle.
  pkg_check_modules(OpenBlas QUIET IMPORTED_TARGET openblas)
  if(OpenBlas_FOUND)
    add_library(blas_test_objects OBJECT kernels/blas_test.cpp)
    target_link_libraries(blas_test_objects PUBLIC wordwarp_test_support PkgConfig::OpenBlas)
    wordwarp_test(emulated_blas_tests LINKS blas_test_objects wordwarp_emulated)
    wordwarp_test(gpu_blas_tests LINKS blas_test_objects wordwarp)
  else()
    wordwarp_skipped_test(blas_tests "OpenBLAS is not installed")
  endif()
else()
  foreach(name emulator_tests emulated_tests gpu_tests)
    wordwarp_skipped_test(${name} "the CUDA toolkit is not installed")
  endforeach()
endif()

add_library(failing_calls MODULE support/failing_calls.cpp)
target_link_libraries(failing_calls PRIVATE ${CMAKE_DL_LIBS})

# So that every build keeps the fuzz targets and the examples compiling.
add_library(unlinked_objects OBJECT fuzz/targets.cpp ../docs/examples/concordance.cpp ../docs/examples/vectors.cpp)
target_link_libraries(unlinked_objects PRIVATE wordwarp_options)

# The programs as users run them. scripts/test puts pytest and gensim into build/venv.
find_program(WORDWARP_PYTEST pytest HINTS ${PROJECT_SOURCE_DIR}/build/venv/bin)
if(WORDWARP_PYTEST)
  set(suite_seconds 1500)
  if(WORDWARP_SANITIZE)
    set(suite_seconds 4000)
  endif()
  foreach(suite cli docs python)
    add_test(NAME ${suite}
      COMMAND ${WORDWARP_PYTEST} -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${suite})
    set_tests_properties(${suite} PROPERTIES
      ENVIRONMENT WORDWARP_BUILD=${PROJECT_BINARY_DIR} TIMEOUT ${suite_seconds} COST 1000)
  endforeach()
  if(NOT WORDWARP_PYTHON)
    set_tests_properties(docs python PROPERTIES DISABLED ON)
  endif()
else()
  wordwarp_skipped_test(cli_and_python "pytest is not installed")
endif()
