#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/train_arguments.hpp"
#include "train/examples/windows.hpp"

namespace wordwarp::training {

/// Forms a batch's steps on the host's threads, and packs them for one copy to the device.
class StepPlanner {
 public:
  explicit StepPlanner(const Job& job) : job_(job) {}

  std::span<const std::uint32_t> plan(const Batch& batch);

  /// These three describe the last plan. `payload` is its copy on the device.
  [[nodiscard]] kernels::PlannedSteps steps_at(const std::uint32_t* payload,
                                               const Batch& batch) const;
  [[nodiscard]] std::uint32_t most_inputs() const { return most_inputs_; }
  [[nodiscard]] std::uint32_t most_targets() const { return most_targets_; }

 private:
  /// How many there are of each, in the whole batch or before one stretch of it.
  struct Counts {
    std::uint32_t steps = 0;
    std::uint32_t windows = 0;
    std::uint32_t words = 0;
    std::uint32_t targets = 0;
  };
  struct alignas(128) PlannedStretch {
    Windows windows;
    Counts before;
    std::uint32_t most_inputs = 0;
    std::uint32_t most_targets = 0;
  };

  /// Where the parts after the steps' starts lie in the payload.
  [[nodiscard]] std::size_t windows_at() const { return total_.steps + std::size_t{1}; }
  [[nodiscard]] std::size_t words_at() const {
    return windows_at() + (total_.windows * kWindowSize);
  }
  [[nodiscard]] std::size_t targets_at() const { return words_at() + total_.words; }
  void pack(PlannedStretch& stretch);

  static constexpr std::size_t kWindowSize = sizeof(Window) / sizeof(std::uint32_t);

  Job job_;
  std::vector<PlannedStretch> stretches_;
  Counts total_;
  std::uint32_t most_inputs_ = 0;
  std::uint32_t most_targets_ = 0;
  std::vector<std::uint32_t> payload_;
};

}  // namespace wordwarp::training
