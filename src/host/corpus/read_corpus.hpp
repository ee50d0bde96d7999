#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "corpus/corpus_data.hpp"
#include "corpus/word_counter.hpp"
#include "text/chunk_reader.hpp"
#include "wordwarp/corpus.hpp"

namespace wordwarp::corpus {

/// Sizes that change how the work is cut and never its result.
struct ReadingGrain {
  std::size_t chunk_bytes = text::ChunkReader::kDefaultChunkBytes;
  std::size_t remembered_spellings = WordCounter::kDefaultCapacity;
  std::size_t renumbered_at_once = std::size_t{1} << 16;
};

void warn_of_overlong_tokens(std::uint64_t count, const Context& context);
[[noreturn]] void throw_no_words(std::span<const std::string> paths);

CorpusData read_corpus(std::span<const std::string> paths, const CorpusOptions& options,
                       const Context& context, const ReadingGrain& grain = {});

}  // namespace wordwarp::corpus
