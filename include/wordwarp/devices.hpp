#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace wordwarp {

enum class Backend : std::uint8_t {
  /// A GPU if one is named or the job repays its start-up, and one is usable. Otherwise the CPU.
  kAuto,
  kCpu,
  kCuda,
};

/// Where a job may run.
struct Placement {
  Backend backend = Backend::kAuto;
  /// CUDA's device numbers.
  std::vector<int> devices;
  bool all_devices = false;
};

struct Gpu {
  int id = 0;
  std::string name;
  int compute_major = 0;
  int compute_minor = 0;
  int multiprocessors = 0;
  std::uint64_t memory_bytes = 0;
  /// Why this build cannot use it; empty if it can.
  std::string obstacle;
};

struct GpuSurvey {
  std::vector<Gpu> gpus;
  /// Why there are none; empty if there are some.
  std::string obstacle;
  /// The versions of the CUDA runtime and the driver, for a bug report.
  std::string software;
};

/// Starts the CUDA driver, if there is one, which can take a second.
GpuSurvey survey_gpus();

}  // namespace wordwarp
