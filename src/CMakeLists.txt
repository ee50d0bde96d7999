# Kernels are declared here once, and compiled by nvcc below and by g++ for the emulator.
add_library(wordwarp_kernel_headers INTERFACE)
wordwarp_expose_folder(wordwarp_kernel_headers INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/kernels)
# Of these layers' headers, kernels see only those that are written for every back end.
foreach(layer stats tagger train)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/layers/kernels/${layer})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/host/${layer}/portable
    ${PROJECT_BINARY_DIR}/layers/kernels/${layer}/portable SYMBOLIC)
endforeach()
set(kernel_sources kernels/corpus/grams.cu kernels/corpus/lines.cu kernels/corpus/search.cu
  kernels/corpus/words.cu kernels/merge_rows.cu kernels/sort_rows.cu kernels/tag.cu
  kernels/tally.cu kernels/top_k.cu kernels/train_combined.cu kernels/train_fused.cu kernels/train_gemm.cu)
list(TRANSFORM kernel_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(WORDWARP_KERNEL_SOURCES ${kernel_sources} PARENT_SCOPE)

add_subdirectory(host)

if(WORDWARP_HAS_CUDA)
  add_library(wordwarp_kernels OBJECT ${kernel_sources})
  target_link_libraries(wordwarp_kernels PRIVATE wordwarp_kernel_headers wordwarp_device)
  set_source_files_properties(kernels/corpus/words.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
  # The emulator has fakes in place of these, whose code is NVIDIA's to tune.
  add_library(wordwarp_primitives OBJECT kernels/primitives.cu)
  target_link_libraries(wordwarp_primitives PRIVATE wordwarp_kernel_headers wordwarp_device)
  # A kernel that spills or uses local memory is a warning.
  target_compile_options(wordwarp_kernels PRIVATE
    --ftz=true -Xptxas=--warn-on-spills,--warn-on-local-memory-usage
    $<$<BOOL:${WORDWARP_WERROR}>:--Werror=all-warnings>)
  wordwarp_bundle(wordwarp wordwarp_kernels wordwarp_primitives CUDA::cudart_static)
else()
  wordwarp_bundle(wordwarp)
endif()
target_sources(wordwarp PRIVATE host/device/no_emulation.cpp)
