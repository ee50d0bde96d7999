#pragma once

#include <cstddef>
#include <deque>
#include <span>
#include <string>

#include "corpus/corpus_data.hpp"
#include "corpus/draft_ids.hpp"
#include "corpus/word_totals.hpp"
#include "tagger/annotator.hpp"
#include "wordwarp/corpus.hpp"

namespace wordwarp::corpus {

/// Sizes that change how the work is cut and never its result.
struct ReadingGrain {
  std::size_t chunk_bytes = text::ChunkReader::kDefaultChunkBytes;
  std::size_t remembered_spellings = WordCounter::kDefaultCapacity;
};

void warn_of_overlong_tokens(std::uint64_t count, const Context& context);

/// Text that is tokenised and counted, and awaits its vocabulary. Each thread counts and stores its
/// own chunks. The threads meet only to add up their counts, when one has met too many spellings
/// and at the end, and they share that work too.
class Draft {
 public:
  Draft(std::span<const io::FilePart> files, const CorpusOptions& options, const Context& context,
        const ReadingGrain& grain = {});
  /// Makes an empty draft, for `add_sentence`.
  Draft(const CorpusOptions& options, const Context& context);

  void add_sentence(std::span<const std::string_view> tokens);
  /// Every word with its count, in no useful order. No text may be added afterwards.
  Vocabulary count_words();
  /// After `count_words`: numbers the tokens by the vocabulary, and drops those that are not in it.
  CorpusData finish(Vocabulary vocabulary);
  /// After `finish`: whether a sentence starts after the last id.
  [[nodiscard]] bool ends_sentence() const { return ends_sentence_; }

 private:
  struct alignas(128) Worker {
    WordCounter counter;
    DraftIds stored;
    std::vector<std::uint32_t> ids;
    std::uint64_t text_bytes = 0;
  };

  void add_workers(unsigned count, const ReadingGrain& grain);
  /// The tagging may be null.
  void read(text::ShardedReader& reader, tagger::Tagging* tagging);
  void store_sentences();
  void add_up_counts();
  /// Returns the length of the whole stream.
  std::uint64_t place_passages();

  const Context* context_;
  WordTotals totals_;
  std::deque<Worker> workers_;
  CorpusData corpus_;
  bool ends_sentence_ = false;
};

CorpusData read_corpus(std::span<const std::string> paths, const CorpusOptions& options,
                       const Context& context, const ReadingGrain& grain = {});

}  // namespace wordwarp::corpus
