#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace wordwarp::device {

struct EmulatorCounts {
  std::uint64_t launches = 0;
  std::uint64_t cublas_calls = 0;
  std::uint64_t nccl_calls = 0;
  std::uint64_t bytes_to_device = 0;
  std::uint64_t bytes_to_host = 0;
  /// Of device memory and of pinned memory.
  std::uint64_t allocations = 0;
  /// Waits of the host for a stream or an event.
  std::uint64_t syncs = 0;
};

/// Nothing, unless the program was linked against the tests' emulator, which defines it anew.
std::optional<EmulatorCounts> emulator_counts();

/// The emulator's fake of a function in one of NVIDIA's libraries, or null.
void* emulated_function(std::string_view name);

/// What reports call the GPU back end, so that an emulated run never passes for a real one.
inline std::string gpu_backend_name() { return emulator_counts() ? "cuda-emulated" : "cuda"; }

}  // namespace wordwarp::device
