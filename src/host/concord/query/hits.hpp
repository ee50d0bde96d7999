#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace wordwarp::concord {

/// A query's hits, in order. None crosses a document's edge, or lies inside another.
struct Hits {
  [[nodiscard]] std::size_t size() const { return starts.size(); }
  [[nodiscard]] std::size_t length(std::size_t hit) const {
    return lengths.empty() ? longest : lengths[hit];
  }

  std::vector<std::uint64_t> starts;
  /// Empty if all are as long as the longest.
  std::vector<std::uint16_t> lengths;
  std::size_t longest = 1;
};

}  // namespace wordwarp::concord
