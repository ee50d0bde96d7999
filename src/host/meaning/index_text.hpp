#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/word_table.hpp"
#include "stats/lexicon.hpp"
#include "wordwarp/corpus.hpp"

/// Training straight from parts of indexes, without writing their text out.
namespace wordwarp::meaning {

/// An index's tokens as numbers in a table of words, which several indexes may share.
class IndexWords {
 public:
  /// Adds the words that `keeps` accepts to the table, or all words if `keeps` is empty.
  IndexWords(const Index& index, const ListOptions& options, base::WordTable& words,
             const Context& context, const std::function<bool(std::string_view)>& keeps = {});

  /// Gives the kept tokens block by block, as base/token_id.hpp describes.
  void for_each_block(base::Stretch positions,
                      const std::function<void(std::span<std::uint32_t>)>& visit) const;

 private:
  Index index_;
  std::shared_ptr<const stats::Lexicon> lexicon_;
  std::vector<std::uint32_t> numbers_;
};

struct Passage {
  const IndexWords* source;
  base::Stretch positions;
};

std::vector<std::uint64_t> count_words(std::span<const Passage> passages, std::size_t words,
                                       const Context& context);

/// Joins the passages into a corpus, each starting a sentence. Words that occur fewer than
/// `min_count` times are dropped.
Corpus corpus_of(std::span<const Passage> passages, const base::WordList& words,
                 std::uint64_t min_count, const Context& context);

}  // namespace wordwarp::meaning
