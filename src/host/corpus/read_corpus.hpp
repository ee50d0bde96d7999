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

/// Text that has been tokenised and counted, and awaits its vocabulary.
class Draft {
 public:
  Draft(text::ChunkReader& reader, const CorpusOptions& options, const Context& context,
        const ReadingGrain& grain = {});
  /// Empty, for `add_sentence`.
  Draft(const CorpusOptions& options, const Context& context);

  void add_sentence(std::span<const std::string_view> tokens);
  [[nodiscard]] const SharedWords& words() const { return words_; }
  /// Numbers the tokens by the vocabulary, and drops those that are not in it. Call it once.
  CorpusData finish(Vocabulary vocabulary);
  /// After `finish`: whether a sentence starts after the last id.
  [[nodiscard]] bool ends_sentence() const { return ends_sentence_; }

 private:
  void store_pending();
  void renumber(std::span<const std::uint32_t> ranks);

  const Context* context_;
  ReadingGrain grain_;
  SharedWords words_;
  CorpusData corpus_;
  std::vector<std::uint32_t> pending_;
  bool ends_sentence_ = false;
};

CorpusData read_corpus(std::span<const std::string> paths, const CorpusOptions& options,
                       const Context& context, const ReadingGrain& grain = {});

}  // namespace wordwarp::corpus
