#pragma once

#include <functional>
#include <string>

namespace wordwarp::base {

/// One line of the self-test.
struct CheckResult {
  std::string name;
  /// The relative difference from the CPU's result.
  double difference = 0;
  double tolerance = 0;

  [[nodiscard]] bool passed() const { return difference <= tolerance; }
};
using CheckSink = std::function<void(const CheckResult&)>;

}  // namespace wordwarp::base
