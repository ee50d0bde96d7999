#pragma once

#include <cstddef>
#include <span>
#include <vector>

/// Searches among rows that the caller holds, with no padding. Their lengths are worked out anew in
/// the same pass, so the caller may change them at any time.
namespace wordwarp::vectors {

/// The query has length one. A row of zeros gets 0.
void cosines_with(std::span<const float> rows, std::span<const float> query,
                  std::span<float> cosines);

/// The places of the highest scores, best first. A tie goes to the earlier place.
std::vector<std::size_t> best_places(std::span<const float> scores, std::size_t count);

}  // namespace wordwarp::vectors
