#pragma once

#include "concord/query/plan.hpp"
#include "stats/portable/word_order.hpp"
#include "stats/word_rows.hpp"

namespace wordwarp::stats {

/// Counts the words of a subcorpus, or those of it that lie around a query's hits.
struct WordJob {
  const Lexicon* lexicon;
  const concord::Subcorpus* subcorpus;
  const ListOptions* options;
  /// Rows that cannot be among the options' limit in this order may be left out.
  WordOrder order = WordOrder::kAlphabet;
  const concord::Plan* node = nullptr;
  CollocateOptions around;
};

struct CountedWords {
  /// Around hits, a row's `other` is the word's count in the whole subcorpus.
  std::vector<WordRow> rows;
  std::uint64_t rows_before_limit = 0;
  std::uint64_t tokens_in_windows = 0;
  std::uint64_t hits = 0;
  Execution execution;
};

/// On the CPU or on the index's cards.
CountedWords run_word_job(const WordJob& job, const Context& context);

/// Fills a list that has only the four columns that every list has.
void set_frequency_rows(ListData& list, const std::shared_ptr<const Lexicon>& lexicon,
                        const concord::Subcorpus& subcorpus, std::size_t column,
                        const ListOptions& options, const Context& context);

}  // namespace wordwarp::stats
