#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "stats/lexicon.hpp"
#include "stats/list_data.hpp"
#include "stats/word_counts.hpp"

namespace wordwarp::stats {

/// A list with a row for each of some words.
struct WordColumns {
  base::WordList labels;
  /// For each label.
  std::vector<WordCount> counts;
  /// Fills in the columns after `documents`. It is kept, and called from several threads.
  std::function<void(std::uint32_t id, const WordCount&, std::span<double> values)> measure;
  /// For each label, what its `per_million` is of. Empty means the subcorpus.
  std::vector<std::uint64_t> tokens;
  /// Replaces a value for sorting.
  std::function<double(std::uint32_t id, const WordCount&)> sort_value;
};

/// The words of a lexicon that are listed and frequent enough, in order.
std::vector<std::uint32_t> listed_words(const Lexicon& lexicon, std::span<const WordCount> counts,
                                        const ListOptions& options);

/// Sorts the rows of those ids by a column. By the first, they stay as they are.
void set_word_rows(ListData& list, WordColumns table, std::vector<std::uint32_t> ids,
                   std::size_t column, const ListOptions& options, const Context& context);

}  // namespace wordwarp::stats
