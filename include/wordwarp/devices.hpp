#pragma once

#include <cstdint>
#include <optional>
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
  /// The GPUs to use, by CUDA's device numbers. With none, a job on a GPU takes the first usable
  /// one.
  std::vector<int> devices;
  /// Uses every usable GPU.
  bool all_devices = false;
};

/// Where a job ran, and why.
struct Execution {
  /// The back end: "cpu", "cuda" or "cuda-emulated".
  std::string backend = "cpu";
  std::string reason;
  /// The time that this job spent on starting GPUs, and on uploading data that stays there for
  /// later jobs.
  double start_seconds = 0;
  double upload_seconds = 0;
};

/// One GPU, as the CUDA driver describes it.
struct Gpu {
  int id = 0;
  std::string name;
  int compute_major = 0;
  int compute_minor = 0;
  int multiprocessors = 0;
  std::uint64_t memory_bytes = 0;
  /// Why this build cannot use the GPU; empty if it can.
  std::string obstacle;
};

struct GpuSurvey {
  std::vector<Gpu> gpus;
  /// Why no GPU was found; empty if some were.
  std::string obstacle;
  /// The versions of the CUDA runtime and the driver, for a bug report.
  std::string software;
};

/// Lists the machine's GPUs. It starts the CUDA driver, if there is one, which can take a second.
GpuSurvey survey_gpus();

/// Returns the reason why no GPU is usable, or nothing if one is. It looks at the devices that the
/// placement names, or at all of them if it names none.
std::optional<std::string> why_no_gpu(const Placement& placement);

/// What the program has asked of the CUDA emulator.
struct EmulatorCounts {
  std::uint64_t launches = 0;
  std::uint64_t cublas_calls = 0;
  std::uint64_t nccl_calls = 0;
  std::uint64_t bytes_to_device = 0;
  std::uint64_t bytes_to_host = 0;
  /// Allocations of device memory and of pinned memory.
  std::uint64_t allocations = 0;
  /// Waits of the host for a stream or an event.
  std::uint64_t syncs = 0;
};

/// Returns the emulator's counts, or nothing if the program was not linked against the project's
/// CUDA emulator.
std::optional<EmulatorCounts> emulator_counts();

/// What reports call the GPU back end, so that an emulated run never passes for a real one.
inline std::string gpu_backend_name() { return emulator_counts() ? "cuda-emulated" : "cuda"; }

}  // namespace wordwarp
