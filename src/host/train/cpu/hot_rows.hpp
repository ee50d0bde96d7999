#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.hpp"
#include "train/cpu/worker_watch.hpp"
#include "train/portable/model_rows.hpp"

namespace wordwarp::training {

/// One thread's copies of the most frequent output rows. Threads that share such rows spend their
/// time taking cache lines from each other. A copy is instead merged, as a delta, after every so
/// many uses, which bounds the updates that others have yet to see whatever the row's frequency.
class HotRows {
 public:
  HotRows() = default;
  HotRows(base::Matrix& shared, std::uint32_t count, WorkerWatch* watch);

  /// Rows below this have a copy.
  [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(copies_.rows()); }
  [[nodiscard]] float* copies() { return copies_.padded().data(); }
  void merge_every(std::uint8_t uses) { uses_per_merge_ = uses; }

  /// After a step on these targets. One that falls due is fetched now and merged at the next call.
  void note_use(std::span<const std::uint32_t> targets) {
    for (const std::uint32_t row : due_) merge(row);
    due_.clear();
    const std::uint32_t hot = count();  // Copies, since a store of a byte may alias anything.
    const std::uint8_t most = uses_per_merge_;
    std::uint8_t* const counters = uses_.data();
    for (const std::uint32_t target : targets) {
      const std::uint32_t row = row_of(target);
      const std::uint32_t at = std::min(row, hot + (row % kIdleCounters));
      const auto uses = static_cast<std::uint8_t>(counters[at] + (row < hot ? 1 : 0));
      counters[at] = uses;
      if (uses >= most) fall_due(row);
    }
  }
  void merge_all();

 private:
  /// Other rows count nothing on these, to save a branch. On one, they would wait for each other.
  static constexpr std::uint32_t kIdleCounters = 256;

  void fall_due(std::uint32_t row);
  void merge(std::uint32_t row);

  base::Matrix* shared_ = nullptr;
  WorkerWatch* watch_ = nullptr;
  base::Matrix copies_;
  base::Matrix at_last_merge_;
  std::vector<std::uint8_t> uses_;
  std::uint8_t uses_per_merge_ = 1;
  std::vector<std::uint32_t> due_;
};

}  // namespace wordwarp::training
