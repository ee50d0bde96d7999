#pragma once

#include <cstdint>
#include <vector>

#include "train/engine.hpp"

namespace wordwarp::training {

/// The rule that bounds stale updates. Windows in flight together compute their updates from the
/// same old rows, and the sum overshoots on the rows that many of them share. So their number is
/// held in proportion to the vocabulary and the corpus, and each row's learning rate is capped in
/// inverse proportion to the updates that it can expect to have pending. The cap stops binding as
/// the rate decays, and rare words never feel it.
struct StalenessPlan {
  /// A step is a window, or several combined.
  std::uint32_t steps_in_flight = 1;
  /// The highest rate for each of the first rows, and a last, huge one for all others.
  /// Both have the same length.
  std::vector<float> input_ceilings;
  std::vector<float> output_ceilings;
};

/// The most that the rates of an output row's pending updates may add up to, on any back end.
inline constexpr double kOutputBudget = 4;

/// `capacity` is how many steps the hardware could have in flight.
StalenessPlan plan_staleness(const Job& job, std::uint32_t capacity);

}  // namespace wordwarp::training
