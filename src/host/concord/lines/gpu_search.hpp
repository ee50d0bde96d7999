#pragma once

#include <span>

#include "concord/lines/hit_lines.hpp"
#include "concord/lines/sort_spec.hpp"
#include "concord/query/plan.hpp"
#include "sort/sort.hpp"

namespace wordwarp::concord {

struct GpuSearch {
  Hits hits;
  /// Sorted within each piece of the corpus; `run_ends` says where those end. Empty with no keys.
  sort::Order order;
  std::vector<std::uint64_t> run_ends;
  double sort_seconds = 0;
};

/// Finds the hits on the method's GPU, and there gathers and sorts their keys, which must all be
/// `SortKey::Kind::kWord`. `lines` gives the index and the alphabet.
GpuSearch search_on_gpu(const HitLines& lines, const Phrase& phrase, std::span<const SortKey> keys,
                        const sort::Method& method, const Context& context);

}  // namespace wordwarp::concord
