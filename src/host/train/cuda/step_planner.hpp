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

  /// The rest is about the last plan. `payload` is its copy.
  [[nodiscard]] kernels::PlannedSteps steps_at(const std::uint32_t* payload,
                                               const Batch& batch) const;
  [[nodiscard]] std::uint32_t most_inputs() const { return most_inputs_; }
  [[nodiscard]] std::uint32_t most_targets() const { return most_targets_; }

 private:
  /// Counts, or the places where a piece's own start.
  struct Extent {
    std::uint32_t steps = 0;
    std::uint32_t windows = 0;
    std::uint32_t words = 0;
    std::uint32_t targets = 0;
  };
  struct alignas(128) Piece {
    Windows windows;
    Extent before;
    std::uint32_t most_inputs = 0;
    std::uint32_t most_targets = 0;
  };

  /// Where the parts after the steps' starts lie in the payload.
  [[nodiscard]] std::size_t windows_at() const { return total_.steps + std::size_t{1}; }
  [[nodiscard]] std::size_t words_at() const {
    return windows_at() + (total_.windows * kWindowSize);
  }
  [[nodiscard]] std::size_t targets_at() const { return words_at() + total_.words; }
  void pack(Piece& piece);

  static constexpr std::size_t kWindowSize = sizeof(Window) / sizeof(std::uint32_t);

  Job job_;
  std::vector<Piece> pieces_;
  Extent total_;
  std::uint32_t most_inputs_ = 0;
  std::uint32_t most_targets_ = 0;
  std::vector<std::uint32_t> payload_;
};

}  // namespace wordwarp::training
