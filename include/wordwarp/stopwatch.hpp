#pragma once

#include <chrono>

namespace wordwarp {

/// Measures the wall-clock time since it was made, or since the last `lap`.
class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }
  /// Returns the seconds so far, and starts again from zero.
  double lap() {
    const double elapsed = seconds();
    start_ = Clock::now();
    return elapsed;
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace wordwarp
