#pragma once

#include <cstdint>

#include "kernels/warp.cuh"

namespace wordwarp::kernels {

/// A lane's part of a row: columns `lane`, `lane + 32`, and so on, one to a slice. Each load or add
/// of the warp is then one contiguous line, on every card. The first `kFullSlices` need no bounds
/// check, because a narrower row would have gone to another kernel.
template <unsigned kFullSlices, unsigned kAllSlices>
struct RowPart {
  static constexpr unsigned kSlices = kAllSlices;
  static constexpr unsigned kColumns = kSlices * kWarpSize;
  /// How many rows a sum may load before it waits. Only `Strip` has the registers for several.
  static constexpr int kLoadsAtOnce = kFullSlices == 0 && kSlices == 4 ? 4 : 1;
  /// A stash is a copy of a row in shared memory, from which its change is worked out later. Each
  /// lane sees only its own columns of it.
  static constexpr unsigned kStashFloats = kColumns;

  float values[kSlices];

  /// This lane's first column of a matrix's row.
  static __device__ __forceinline__ float* locate(float* matrix, std::uint32_t stride,
                                                  std::uint32_t row) {
    return (matrix + lane_id()) + (static_cast<std::uint64_t>(row) * stride);
  }

  static __device__ __forceinline__ bool has_column(unsigned slice, unsigned dim) {
    return static_cast<int>(slice) < static_cast<int>(kFullSlices) ||
           static_cast<int>(slice * kWarpSize) < static_cast<int>(dim - lane_id());
  }

  /// Bypasses the L1 cache, which other multiprocessors' updates never reach.
  __device__ __forceinline__ void load(const float* located, unsigned dim) {
#pragma unroll
    for (unsigned i = 0; i < kSlices; ++i) {
      values[i] = has_column(i, dim) ? __ldcg(located + (i * kWarpSize)) : 0.0F;
    }
  }

  __device__ __forceinline__ void store(float* located, unsigned dim) const {
#pragma unroll
    for (unsigned i = 0; i < kSlices; ++i) {
      if (has_column(i, dim)) located[i * kWarpSize] = values[i];
    }
  }

  /// Adds atomically, so that no warp's update is lost.
  static __device__ __forceinline__ void add_slice(float* located, unsigned dim, unsigned slice,
                                                   float value) {
    if (has_column(slice, dim)) atomicAdd(located + (slice * kWarpSize), value);
  }
  __device__ __forceinline__ void add_to(float* located, unsigned dim, float scale) const {
#pragma unroll
    for (unsigned i = 0; i < kSlices; ++i) add_slice(located, dim, i, scale * values[i]);
  }

  /// This lane's share of the dot product.
  [[nodiscard]] __device__ __forceinline__ float dot(const RowPart& other) const {
    float sum = 0;
#pragma unroll
    for (unsigned i = 0; i < kSlices; ++i) sum += values[i] * other.values[i];
    return sum;
  }

  __device__ __forceinline__ void stash(float* place) const {
#pragma unroll
    for (unsigned i = 0; i < kSlices; ++i) place[(i * kWarpSize) + lane_id()] = values[i];
  }
  __device__ __forceinline__ void subtract_stash(const float* place) {
#pragma unroll
    for (unsigned i = 0; i < kSlices; ++i) values[i] -= place[(i * kWarpSize) + lane_id()];
  }
};

/// 128 columns of a row, for code that goes along a row of any width, a strip at a time.
using Strip = RowPart<0, 4>;

}  // namespace wordwarp::kernels
