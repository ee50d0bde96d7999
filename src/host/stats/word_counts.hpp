#pragma once

#include <cstdint>
#include <vector>

#include "concord/query/subcorpus.hpp"
#include "stats/lexicon.hpp"

namespace wordwarp::stats {

struct WordCount {
  std::uint64_t count = 0;
  std::uint64_t documents = 0;
};

/// One for each id of the lexicon.
std::vector<WordCount> count_words(const Lexicon& lexicon, const concord::Subcorpus& subcorpus,
                                   const Context& context);

/// The same without the documents, which may be faster.
std::vector<std::uint64_t> count_tokens(const Lexicon& lexicon, const concord::Subcorpus& subcorpus,
                                        const Context& context);

}  // namespace wordwarp::stats
