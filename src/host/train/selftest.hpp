#pragma once

#include <functional>
#include <string>

#include "wordwarp/context.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::training {

struct CheckResult {
  std::string name;
  /// From the CPU's result, relative.
  double difference = 0;
  double tolerance = 0;

  [[nodiscard]] bool passed() const { return difference <= tolerance; }
};
using CheckSink = std::function<void(const CheckResult&)>;

/// Each SIMD kernel that this CPU can run, against the portable one.
void check_cpu_kernels(const CheckSink& sink);

/// Each kernel against the CPU, then whole runs with as many windows in flight as the rule allows.
void check_gpu_kernels(const Gpu& gpu, const Context& context, const CheckSink& sink);

}  // namespace wordwarp::training
