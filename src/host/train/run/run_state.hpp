#pragma once

#include <cstdint>
#include <vector>

#include "base/stretch.hpp"
#include "train/engine.hpp"

namespace wordwarp::training {

/// How far a run has got. It says nothing of workers, so any number of them can go on from it.
struct RunState {
  /// The loss of each epoch that has begun.
  std::vector<Loss> losses;
  /// The places in the id stream that the last of those has yet to train, in order.
  std::vector<base::Stretch> left;
  /// Tells one corpus from another. It is worked out only for a run with a checkpoint.
  std::uint64_t corpus_fingerprint = 0;
  /// So many of the last epochs are left to a later call.
  int epochs_put_off = 0;

  [[nodiscard]] int epoch() const { return static_cast<int>(losses.size()); }
  [[nodiscard]] bool is_finished(int epochs) const {
    return epoch() + epochs_put_off == epochs && left.empty();
  }
};

}  // namespace wordwarp::training
