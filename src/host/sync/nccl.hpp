#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "device/resources.hpp"

struct ncclComm;

namespace wordwarp::sync {

/// Sums over the devices of one process, by NCCL, which is loaded on first use.
class DeviceGroup {
 public:
  /// NCCL connects at its first sum, so this makes a small one. Throws `DeviceError` if NCCL is
  /// missing or cannot start, or if that sum is late or wrong.
  explicit DeviceGroup(std::span<const int> devices);

  /// One device's memory and stream.
  struct Member {
    const float* values;
    float* sum;
    const device::Stream* stream;
  };
  /// Queues the sum on every member's stream. They are in the order of the devices.
  void sum(std::span<const Member> members, std::size_t count) const;
  /// Waits for an event that follows a sum whose values are ready. If NCCL fails meanwhile, or
  /// takes too long, it aborts and throws `DeviceError`. CUDA's own wait would never return.
  void wait_for(const device::Event& summed);
  /// Ends every sum, so that their streams can finish. No sum may be started afterwards.
  void abort() noexcept;

 private:
  void try_small_sum(std::span<const int> devices);

  std::vector<std::unique_ptr<ncclComm, void (*)(ncclComm*)>> communicators_;
};

}  // namespace wordwarp::sync
