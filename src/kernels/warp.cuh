#pragma once

#include <cuda_runtime.h>

namespace wordwarp::kernels {

inline constexpr unsigned kWarpSize = 32;
inline constexpr unsigned kWholeWarp = 0xFFFFFFFFU;

__device__ __forceinline__ unsigned lane_id() { return threadIdx.x % kWarpSize; }

/// How many of the lanes below this one are set in a ballot.
__device__ __forceinline__ unsigned count_below(unsigned ballot) {
  return __popc(ballot & ((1U << lane_id()) - 1));
}

template <unsigned kFirstBit = kWarpSize / 2>
__device__ __forceinline__ float warp_sum(float value) {
#pragma unroll
  for (int bit = kFirstBit; bit > 0; bit /= 2) value += __shfl_xor_sync(kWholeWarp, value, bit);
  return value;
}

/// Sums each of several values over the warp, and leaves sum `k` in lane `lane_of_sum(k)`. Each
/// round halves the values that a lane carries, so six sums take 8 shuffles and not 30.
template <unsigned kCount, unsigned kBit = kWarpSize / 2>
__device__ __forceinline__ float scattered_sums(const float (&values)[kCount]) {
  if constexpr (kCount == 1) {
    return warp_sum<kBit>(values[0]);
  } else {
    constexpr unsigned kHalf = (kCount + 1) / 2;
    const bool upper = (lane_id() & kBit) != 0;
    float halved[kHalf];
#pragma unroll
    for (unsigned i = 0; i < kHalf; ++i) {
      const float low = values[i];
      const float high = i + kHalf < kCount ? values[(i + kHalf) % kCount] : 0.0F;
      halved[i] = (upper ? high : low) + __shfl_xor_sync(kWholeWarp, upper ? low : high, kBit);
    }
    return scattered_sums<kHalf, kBit / 2>(halved);
  }
}

template <unsigned kCount, unsigned kBit = kWarpSize / 2>
__device__ __forceinline__ int lane_of_sum(unsigned k) {
  if constexpr (kCount == 1) {
    return 0;
  } else {
    constexpr unsigned kHalf = (kCount + 1) / 2;
    return k < kHalf ? lane_of_sum<kHalf, kBit / 2>(k)
                     : static_cast<int>(kBit) + lane_of_sum<kHalf, kBit / 2>(k - kHalf);
  }
}

}  // namespace wordwarp::kernels
