#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/word_table.hpp"
#include "corpus/corpus_data.hpp"
#include "corpus/word_counter.hpp"
#include "wordwarp/text_options.hpp"

namespace wordwarp::corpus {

/// The words that all threads have met. They are divided by their hash into parts, so that threads
/// can add their counts side by side, a part to a thread and with no lock.
class WordTotals {
 public:
  /// Stands in place of an id, for a token that is left out.
  static constexpr std::uint32_t kDropped = 0xFFFFFFFF;

  /// Spellings are normalised by the options. With none, they are taken as they are.
  explicit WordTotals(std::optional<TextOptions> options) : options_(std::move(options)) {}

  /// Adds the counters' counts to the totals. Returns, for each counter, the id of the word that
  /// each of its spellings stands for.
  std::vector<std::vector<std::uint32_t>> add(std::span<const WordCounter* const> counters,
                                              unsigned threads);

  /// Every word with its count, in no useful order.
  [[nodiscard]] Vocabulary list() const;
  /// For each id, its word's place in `words`, or `kDropped`.
  [[nodiscard]] std::vector<std::uint32_t> final_ids_in(const base::WordList& words,
                                                        unsigned threads) const;
  [[nodiscard]] std::uint64_t overlong_tokens() const { return overlong_tokens_; }

 private:
  static constexpr std::uint32_t kParts = 64;

  struct alignas(128) Part {
    base::WordTable table;
    std::vector<std::uint64_t> counts;
  };
  /// One counter's words, on their way to the parts.
  struct Sorted;

  static std::uint32_t part_of(std::string_view word);
  [[nodiscard]] Sorted sort_into_parts(const WordCounter& counter) const;

  std::optional<TextOptions> options_;
  std::vector<Part> parts_ = std::vector<Part>(kParts);
  std::uint64_t overlong_tokens_ = 0;
};

}  // namespace wordwarp::corpus
