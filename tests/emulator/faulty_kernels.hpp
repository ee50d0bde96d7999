#pragma once

#include <cstdint>

#include "device/resources.hpp"

namespace wordwarp::kernels {

enum class Bug : std::uint8_t {
  kNone,
  kNoBarrierBeforeRead,
  kNoBarrierBeforeReuse,
  kWarpBarrierForBlock,
  kDivergentBarrier,
  kDivergentShuffle,
  kReadPastEnd,
  kWritePastEnd,
  kSharedOverrun,
  kMisalignedVector,
};

inline constexpr unsigned kMirrorSize = 64;

/// With no bug: out[i] = in[63 - i] + in[0] + in[i ^ 1], by way of shared memory and a shuffle.
void launch_mirror(const float* in, float* out, Bug bug, const device::Stream& stream,
                   unsigned threads = kMirrorSize, unsigned shared_floats = kMirrorSize);

}  // namespace wordwarp::kernels
