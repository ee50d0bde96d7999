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
  /// Throws `DeviceError` if NCCL is missing or cannot start.
  explicit DeviceGroup(std::span<const int> devices);

  /// One device's memory and stream.
  struct Member {
    const float* values;
    float* sum;
    const device::Stream* stream;
  };
  /// Queues the sum on every member's stream. They are in the order of the devices.
  void sum(std::span<const Member> members, std::size_t count) const;

 private:
  std::vector<std::unique_ptr<ncclComm, void (*)(ncclComm*)>> communicators_;
};

}  // namespace wordwarp::sync
