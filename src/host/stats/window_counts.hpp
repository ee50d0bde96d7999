#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "concord/query/hits.hpp"
#include "concord/query/plan.hpp"
#include "stats/lexicon.hpp"
#include "stats/word_counts.hpp"

namespace wordwarp::stats {

struct WindowCounts {
  std::vector<WordCount> words;
  std::uint64_t tokens = 0;
  std::string backend;
};

/// Counts the tokens within the span of any hit, each once, and within the memory budget.
WindowCounts count_in_windows(const concord::Plan& plan, const concord::Hits& hits,
                              const Span& span, const Lexicon& lexicon, const ListOptions& options,
                              const Context& context);

}  // namespace wordwarp::stats
