#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace wordwarp::stats {

/// Text whose tokens are not independent of each other, such as a document.
struct Cluster {
  std::uint64_t hits = 0;
  std::uint64_t tokens = 0;
};

/// The value that Student's t exceeds, either way, with a chance of 5%.
double critical_t(std::uint64_t degrees_of_freedom);

/// A 95% interval for the share of tokens that start a hit. It is Wilson's, for the number of
/// independent tokens that would vary as these clusters do (Korn and Graubard 1998).
std::pair<double, double> rate_interval(std::span<const Cluster> clusters);

}  // namespace wordwarp::stats
