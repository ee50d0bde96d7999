#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "train/engine.hpp"

namespace wordwarp::training {

/// How much of a copy's change goes into the shared row.
struct ChangeShares {
  /// The fraction along the mean of the rows that this row meets, and that in every other
  /// direction.
  float along = 1;
  float across = 1;
};

/// How workers share the rows of one matrix. Each moves a frequent row much of the way to where it
/// belongs, so the sum of their changes would overshoot. See run/staleness.hpp.
struct SharedRows {
  /// A worker trains its own copies of the rows below this, and the others in place.
  std::uint32_t copied = 0;
  /// For each of the first rows, the highest rate at which all changes may add up, along the mean
  /// of the rows that it meets.
  std::vector<float> ceilings;
  /// How many times higher the ceilings are in the other directions.
  float tolerance_across = 1;
  /// The share that turns the sum of the changes into their mean.
  float least_share = 1;

  [[nodiscard]] ChangeShares shares_of_change(std::uint32_t row, float alpha) const {
    if (row >= ceilings.size()) return {};
    const float share = ceilings[row] / alpha;
    return {std::clamp(share, least_share, 1.0F),
            std::clamp(share * tolerance_across, least_share, 1.0F)};
  }
};

/// How the CPU's workers divide the text and share the weights.
struct Sharing {
  unsigned workers = 1;
  /// Whether they all start their tasks from the same weights, which change only between rounds.
  bool in_rounds = false;
  /// The length of a task, counted before subsampling.
  std::size_t task_tokens = 0;
  SharedRows input;
  SharedRows output;
};

/// Longer tasks pass fewer rows between cores, but leave more changes unseen by the other workers.
/// A reproducible run's plan does not depend on the threads. The job's batching must be chosen.
Sharing plan_sharing(const Job& job);

}  // namespace wordwarp::training
