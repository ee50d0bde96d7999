#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "stats/lexicon.hpp"
#include "stats/list_data.hpp"
#include "stats/word_counts.hpp"

namespace wordwarp::stats {

struct WordRow {
  /// Its label's number.
  std::uint64_t id;
  std::uint64_t count;
  std::uint64_t documents;
  /// One more count that the list's measures need.
  std::uint64_t other;
};

/// A list with a row for each of some words.
struct WordColumns {
  std::shared_ptr<const base::WordList> labels;
  /// In the order of their labels.
  std::vector<WordRow> rows;
  /// How many there would be with no limit, if some have been left out already.
  std::optional<std::uint64_t> rows_before_limit;
  /// Fills in the columns after `documents`. It is kept, and called from several threads.
  std::function<void(const WordRow&, std::span<double> values)> measure;
  /// Replaces the column's value for sorting. It is not kept.
  std::function<double(const WordRow&)> sort_value;
  /// Whether a row's `per_million` is of its `other`, and not of the subcorpus.
  bool has_own_totals = false;
};

inline std::shared_ptr<const base::WordList> labels_of(
    const std::shared_ptr<const Lexicon>& lexicon) {
  return {lexicon, &lexicon->words()};
}

inline bool is_common_enough(const WordCount& own, const ListOptions& options) {
  return own.count > 0 && own.count >= options.min_count && own.documents >= options.min_documents;
}

/// The words of a lexicon that are listed and frequent enough, in order.
std::vector<WordRow> listed_words(const Lexicon& lexicon, std::span<const WordCount> counts,
                                  const ListOptions& options);

/// Sorts the rows by a column, and gives them to the list. By column 0 they stay as they are.
void set_word_rows(ListData& list, WordColumns table, std::size_t column,
                   const ListOptions& options, const Context& context);

}  // namespace wordwarp::stats
