# Highway compiles for AVX-512, AVX2, SSE4 or NEON, and plain C++. Scalable vectors cannot be
# kept in arrays, which register blocking needs.
add_library(wordwarp_highway INTERFACE)
target_link_libraries(wordwarp_highway INTERFACE PkgConfig::Highway)
target_compile_definitions(wordwarp_highway INTERFACE
  "HWY_DISABLED_TARGETS=~(HWY_AVX3|HWY_AVX2|HWY_SSE4|HWY_NEON|HWY_EMU128|HWY_SCALAR)")
# NEON is Arm's baseline, so plain C++, which `selftest` compares it with, must be asked for.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  target_compile_definitions(wordwarp_highway INTERFACE HWY_COMPILE_ALL_ATTAINABLE)
endif()

# Each of these includes itself once for every instruction set, so it must be compiled alone.
set_source_files_properties(base/simd.cpp tagger/cpu_scorer.cpp tagger/model/weights.cpp
  text/tokens/byte_classes.cpp train/cpu/hand_over.cpp train/cpu/mean_kernel.cpp
  train/cpu/tile_kernel.cpp train/cpu/window_kernel.cpp vectors/cosines.cpp vectors/plain_rows.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(WORDWARP_HAS_CUDA)
  set(device_sources blas.cpp resources.cpp shared_library.cpp survey_cuda.cpp workspace.cpp)
  set(cuda_engine cuda/card.cpp cuda/card_replicas.cpp cuda/combined_launcher.cpp
    cuda/cuda_engine.cpp cuda/device_model.cpp cuda/fused_launcher.cpp cuda/gemm_launcher.cpp
    cuda/step_planner.cpp)
  set(cuda_nearest cuda_nearest.cpp)
  set(cuda_scorer cuda_scorer.cpp)
  set(cuda_sort cuda_outlet.cpp cuda_sort.cpp cuda_tally.cpp)
  set(cards resident/card.cpp resident/card_jobs.cpp resident/card_search.cpp resident/cards.cpp
    resident/slab_stream.cpp)
  set(card_lists card_grams.cpp card_words.cpp)
else()
  set(device_sources survey_without_cuda.cpp)
  set(cuda_engine cuda/no_cuda_engine.cpp)
  set(cuda_nearest no_cuda_nearest.cpp)
  set(cuda_scorer no_cuda_scorer.cpp)
  set(cuda_sort no_cuda_sort.cpp)
  set(cards resident/no_cards.cpp)
  set(card_lists no_card_lists.cpp)
endif()

wordwarp_layer(base ROW 1
  SOURCES context.cpp format.cpp machine.cpp options.cpp pages.cpp parallel.cpp plugin.cpp
    respell.cpp simd.cpp vector_sort.cpp word_table.cpp
  LINKS fmt::fmt OpenMP::OpenMP_CXX PkgConfig::XxHash wordwarp_highway ${CMAKE_DL_LIBS})

wordwarp_layer(io ROW 2 USES base
  SOURCES archive.cpp byte_stream.cpp container.cpp container_format.cpp container_growth.cpp
    container_writer.cpp decompress.cpp descriptor.cpp file_kinds.cpp filter_program.cpp inputs.cpp
    joined_section.cpp libarchive_reader.cpp output_file.cpp spool.cpp spreadsheet.cpp
    update_lock.cpp
  LINKS LibArchive::LibArchive ZLIB::ZLIB)
target_compile_definitions(wordwarp_io PRIVATE ZLIB_CONST)
wordwarp_plugin(wordwarp_xlsx io/xlsx_plugin.cpp PkgConfig::XlsxWriter)

wordwarp_layer(text ROW 3 USES io
  SOURCES collation.cpp command_file.cpp near_spelling.cpp options.cpp query_text.cpp regex_classes.cpp text_input.cpp
    unicode.cpp
    annotated/conllu.cpp annotated/labels.cpp annotated/tagged.cpp annotated/vertical.cpp
    annotated/vertical_columns.cpp
    documents/detect.cpp documents/docx.cpp documents/entities.cpp documents/epub.cpp
    documents/html.cpp documents/lines.cpp documents/pdf.cpp documents/record_texts.cpp
    documents/sink.cpp documents/subtitles.cpp
    encoding/decode.cpp encoding/detect_encoding.cpp encoding/transcoder.cpp
    encoding/to_utf8.cpp encoding/utf16.cpp
    reading/chunk.cpp reading/chunk_reader.cpp reading/reading_log.cpp reading/sharded_reader.cpp
    reading/shards.cpp
    tables/cells.cpp tables/delimited.cpp tables/json_cursor.cpp tables/json_records.cpp
    tables/metadata_table.cpp tables/records.cpp tables/table_reader.cpp
    tokens/byte_classes.cpp tokens/icu_breaks.cpp tokens/normalize.cpp tokens/prose_advice.cpp
    tokens/sentence_breaks.cpp tokens/simple_breaks.cpp tokens/tokenizer.cpp tokens/word_edges.cpp
    xml/tei_filters.cpp xml/xml.cpp xml/xml_stream.cpp xml/xml_token.cpp
  LINKS ICU::i18n ICU::uc ICU::data EXPAT::EXPAT LibXml2::LibXml2 nlohmann_json::nlohmann_json)

wordwarp_layer(device ROW 3 USES base
  SOURCES architectures.cpp choose.cpp costs.cpp options.cpp ${device_sources})
if(WORDWARP_HAS_CUDA)
  target_include_directories(wordwarp_device SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  list(JOIN CMAKE_CUDA_ARCHITECTURES "," gpu_code)
  set_source_files_properties(device/survey_cuda.cpp PROPERTIES
    COMPILE_DEFINITIONS WORDWARP_GPU_CODE="${gpu_code}")
  set_source_files_properties(device/shared_library.cpp PROPERTIES
    COMPILE_DEFINITIONS WORDWARP_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
endif()

wordwarp_layer(charts ROW 4 USES text SOURCES bars.cpp curves.cpp svg.cpp word_map.cpp)

wordwarp_layer(sort ROW 4 USES device io
  SOURCES ${cuda_sort} keys.cpp large_tally.cpp odd_even.cpp packed_sort.cpp rare_keys.cpp sort.cpp tally.cpp
          tally_runs.cpp tally_slice.cpp
  LINKS wordwarp_kernel_headers)

wordwarp_layer(sync ROW 4 USES device
  SOURCES cluster.cpp communicator.cpp launcher.cpp node.cpp pulses.cpp sum.cpp transfers.cpp)
if(WORDWARP_HAS_CUDA AND WORDWARP_NCCL_INCLUDE)
  target_sources(wordwarp_sync PRIVATE sync/nccl.cpp)
  target_include_directories(wordwarp_sync SYSTEM PRIVATE
    ${CUDAToolkit_INCLUDE_DIRS} ${WORDWARP_NCCL_INCLUDE})
else()
  target_sources(wordwarp_sync PRIVATE sync/no_nccl.cpp)
endif()
if(WORDWARP_MPI AND MPI_FOUND)
  wordwarp_plugin(wordwarp_mpi sync/mpi_plugin.cpp MPI::MPI_CXX)
endif()

wordwarp_layer(vectors ROW 4 USES device text
  SOURCES analogies.cpp assin.cpp caseless_index.cpp correlation.cpp cosines.cpp
    ${cuda_nearest} fasttext_reader.cpp fasttext_writer.cpp k_means.cpp load.cpp
    map_neighbours.cpp nearest.cpp neighbours.cpp plain_rows.cpp projection.cpp rotation.cpp
    row_writer.cpp selftest.cpp sentence_pairs.cpp similarity.cpp
    spelling.cpp subwords.cpp test_sets.cpp vectors.cpp word2vec_reader.cpp word2vec_rows.cpp
    word_lookup.cpp
  LINKS EXPAT::EXPAT wordwarp_kernel_headers)

wordwarp_layer(tagger ROW 5 USES vectors
  SOURCES annotator.cpp conllu_writer.cpp cpu_scorer.cpp ${cuda_scorer} evaluate.cpp languages.cpp
    selftest.cpp tagger.cpp treebank.cpp word_cache.cpp
    model/cutter.cpp model/lexicon.cpp model/model.cpp model/rewriter.cpp model/spelling.cpp
    model/weights.cpp
    training/learner.cpp training/tags.cpp training/training.cpp training/words.cpp
  LINKS wordwarp_kernel_headers)

wordwarp_layer(corpus ROW 6 USES sync tagger
  SOURCES corpus.cpp draft_ids.cpp options.cpp pair_counts.cpp phrase_counts.cpp phrases.cpp
    read_corpus.cpp read_shard.cpp synthetic.cpp vocabulary.cpp vocabulary_file.cpp word_counter.cpp
    word_totals.cpp)

wordwarp_layer(concord ROW 7 USES corpus sort vectors
  SOURCES options.cpp selftest.cpp
    index/alphabet.cpp index/column.cpp index/index.cpp index/index_data.cpp index/layer_view.cpp index/postings.cpp
    index/regions.cpp index/schema.cpp index/spellings.cpp index/typed_values.cpp
    indexing/annotations.cpp indexing/attribute_rows.cpp indexing/build_index.cpp indexing/build_on_ranks.cpp indexing/rank_shares.cpp
    indexing/form_key.cpp indexing/form_layers.cpp indexing/form_reader.cpp
    indexing/index_cache.cpp indexing/join_table.cpp indexing/keyed_chunk.cpp
    indexing/name_pattern.cpp
    indexing/segment_writer.cpp indexing/sentences.cpp
    indexing/upgrade.cpp indexing/write_dictionary.cpp indexing/write_postings.cpp
    indexing/write_segment.cpp
    lines/concordance.cpp lines/details.cpp lines/exported_table.cpp lines/file_lines.cpp
    lines/hit_lines.cpp lines/line_keys.cpp lines/line_search.cpp lines/senses.cpp lines/sort_spec.cpp
    output/sheet_format.cpp output/table_formats.cpp output/text_format.cpp
    query/anchors.cpp query/automaton.cpp query/field.cpp query/filter.cpp query/near_words.cpp
    query/parser.cpp query/plan.cpp query/scanner.cpp query/search.cpp query/span.cpp
    query/subcorpus.cpp query/test_compiler.cpp query/token_test.cpp query/value_matcher.cpp
    query/clauses.cpp query/condition_parser.cpp query/explain.cpp query/field_values.cpp
    query/labelled_run.cpp query/matcher.cpp query/pattern_parser.cpp query/predicate.cpp
    query/relation.cpp query/request.cpp query/syntax.cpp query/unspaced.cpp query/words.cpp
    ${cards} resident/residence.cpp resident/search_job.cpp
  LINKS PkgConfig::Re2)

wordwarp_layer(triples ROW 7 USES sort sync vectors
  SOURCES chatscript.cpp draft.cpp iri.cpp load.cpp numbering.cpp pair_sort.cpp rdf_reader.cpp
    read_files.cpp store.cpp store_file.cpp store_writer.cpp terms.cpp tsv_reader.cpp
    sparql/evaluator.cpp sparql/grouping.cpp sparql/ordering.cpp sparql/query.cpp sparql/results.cpp
    sparql/join/chooser.cpp sparql/join/join.cpp sparql/join/matches.cpp sparql/join/own_triples.cpp
    sparql/join/plan.cpp sparql/syntax/expressions.cpp sparql/syntax/groups.cpp
    sparql/syntax/lexer.cpp sparql/syntax/parser.cpp sparql/syntax/reader.cpp
    sparql/values/decimal.cpp sparql/values/functions.cpp sparql/values/moment.cpp
    sparql/values/regex.cpp sparql/values/text_functions.cpp sparql/values/value.cpp
  LINKS PkgConfig::Re2 PkgConfig::Serd)

wordwarp_layer(train ROW 8 USES corpus device vectors
  SOURCES choose_engine.cpp declare.cpp early_start.cpp effort.cpp engine.cpp options.cpp train.cpp
    check/selftest.cpp check/step_check.cpp
    checkpoint/checkpoint.cpp checkpoint/checkpoint_file.cpp checkpoint/settings.cpp
    checkpoint/initial_vectors.cpp checkpoint/start.cpp
    cpu/bf16_products.cpp cpu/bf16_tiles.cpp cpu/cpu_engine.cpp cpu/hand_over.cpp
    cpu/mean_kernel.cpp cpu/phases.cpp cpu/row_copies.cpp cpu/sharing.cpp cpu/task_list.cpp
    cpu/tile_kernel.cpp cpu/window_kernel.cpp cpu/worker.cpp
    ${cuda_engine}
    examples/combiner.cpp examples/kept_text.cpp examples/pooled_windows.cpp
    examples/sampling_tables.cpp examples/tiles.cpp examples/windows.cpp
    held/held_model.cpp
    merge/allreduce.cpp merge/downpour.cpp merge/host_replica.cpp merge/merger.cpp
    merge/parameter_shard.cpp merge/schedule.cpp
    model/finished_model.cpp model/huffman.cpp model/layout.cpp model/models.cpp
    model/workload.cpp
    run/divergence.cpp run/driver.cpp run/epochs.cpp run/staleness.cpp
  LINKS wordwarp_kernel_headers)
# Without it a square root must be able to set errno, and cannot be vectorised.
set_source_files_properties(train/merge/parameter_shard.cpp PROPERTIES
  COMPILE_OPTIONS -fno-math-errno)

wordwarp_layer(stats ROW 8 USES charts concord
  SOURCES ${card_lists} collocates.cpp dispersion.cpp documents.cpp frequencies.cpp gram_buckets.cpp
    gram_counts.cpp gram_exchange.cpp gram_rows.cpp groups.cpp keywords.cpp labelled_hits.cpp lexicon.cpp
    lines_request.cpp list.cpp list_chart.cpp
    list_formats.cpp list_kinds.cpp list_request.cpp matches.cpp measures.cpp ngrams.cpp
    rate_interval.cpp reference.cpp reference_list.cpp relations.cpp selftest.cpp sketch.cpp
    stop_list.cpp trend.cpp
    trend_chart.cpp usual_spellings.cpp windows.cpp word_counts.cpp word_filter.cpp word_job.cpp
    word_rows.cpp)
# Rows must have the same order on the CPU and on a GPU, so neither may fuse a product with a sum.
target_compile_options(wordwarp_stats PRIVATE -ffp-contract=off)

wordwarp_layer(tune ROW 9 USES train
  SOURCES annealing.cpp past_runs.cpp regression.cpp space.cpp trials.cpp tune.cpp tuner.cpp)

wordwarp_layer(selftest ROW 9 USES stats train SOURCES selftest.cpp)

wordwarp_layer(meaning ROW 9 USES stats train
  SOURCES align.cpp change.cpp index_text.cpp resampling.cpp)

wordwarp_layer(web ROW 10 USES meaning
  SOURCES corpus_routes.cpp document_route.cpp job.cpp library.cpp line_routes.cpp list_routes.cpp
    meaning.cpp parameters.cpp plot_route.cpp requests.cpp routes.cpp server.cpp shelf.cpp
    upload.cpp workbench.cpp)
wordwarp_plugin(wordwarp_http web/http_server.cpp fmt::fmt PkgConfig::HttpLib)
target_sources(wordwarp_http PRIVATE web/http_connection.cpp)
wordwarp_embed(wordwarp_web web/page_files.cpp.in web/page
  index.html frame.css results.css
  api.js app.js chart.js controls.js dom.js filters.js job.js state.js subcorpus.js table.js
  toolbar.js views/dispersion.js views/documents.js views/keywords.js views/lines.js views/lists.js
  views/meaning.js views/reader.js views/sketch.js views/start.js views/trend.js views/upload.js)
