#pragma once

#include <vector>

#include "concord/query/search.hpp"

namespace wordwarp::stats {

/// The tokens of a stretch that lie within the span of any hit.
struct Windows {
  /// In order and apart, each with its document's number.
  std::vector<concord::Document> stretches;
  /// How many hits start in the stretch.
  std::uint64_t hits = 0;
};

Windows find_windows(const concord::Plan& plan, const concord::Searcher& searcher, const Span& span,
                     base::Stretch tokens);

}  // namespace wordwarp::stats
