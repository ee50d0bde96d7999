#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <thread>
#include <vector>

#include "wordwarp/train.hpp"

namespace wordwarp::training {

enum class Phase : std::uint8_t { kIdle, kSampling, kGathering, kArithmetic, kWriteBack };

/// What one thread is doing. Phases last tens of nanoseconds, which is too short to read a clock
/// for, but a store costs next to nothing.
class alignas(128) PhaseMarker {
 public:
  void enter(Phase phase) { phase_.store(phase, std::memory_order_relaxed); }
  [[nodiscard]] Phase current() const { return phase_.load(std::memory_order_relaxed); }

 private:
  std::atomic<Phase> phase_ = Phase::kIdle;
};

/// Looks at the markers, which must outlive it, a few hundred times a second.
class PhaseSampler {
 public:
  explicit PhaseSampler(std::vector<const PhaseMarker*> markers);
  [[nodiscard]] TimeSplit split() const;

 private:
  std::array<std::atomic<std::uint64_t>, 5> seen_{};
  std::jthread thread_;
};

}  // namespace wordwarp::training
