#pragma once

#include <functional>
#include <vector>

#include "concord/query/subcorpus.hpp"
#include "stats/lexicon.hpp"

/// Counting words on the CPU. Each result has an entry for each id of the lexicon. The ranks of a
/// job divide the text, and each gets the totals.
namespace wordwarp::stats {

struct WordCount {
  std::uint64_t count = 0;
  std::uint64_t documents = 0;
};

/// This rank's text, which comes in tasks that follow each other and may be made in any order.
struct CountedText {
  std::size_t tasks;
  /// A task's stretches, in order, each with its document's number.
  std::function<std::vector<concord::Document>(std::size_t task)> stretches_of;
  /// Roughly how many tokens all the tasks have.
  std::uint64_t tokens;
};

/// The tasks must be of about one length. Each thread has its own counters, which must fit in the
/// memory.
std::vector<WordCount> count_words(const Lexicon& lexicon, const CountedText& text,
                                   std::uint64_t memory_bytes, const Context& context);

std::vector<WordCount> count_words(const Lexicon& lexicon, const concord::Subcorpus& subcorpus,
                                   const Context& context);

/// The same without the documents, which may be faster.
std::shared_ptr<const std::vector<std::uint64_t>> count_tokens(const Lexicon& lexicon,
                                                               const concord::Subcorpus& subcorpus,
                                                               const Context& context);

}  // namespace wordwarp::stats
