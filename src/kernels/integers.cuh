#pragma once

#include <cstdint>

namespace wordwarp::kernels {

/// CUDA's atomics take this type, which is not the one that `std::uint64_t` names.
using AtomicWord = unsigned long long;

__device__ __forceinline__ void add_to(std::uint64_t* sum, std::uint64_t more) {
  atomicAdd(reinterpret_cast<AtomicWord*>(sum), AtomicWord{more});
}

/// Returns what the cell held.
__device__ __forceinline__ std::uint64_t swap_if_equal(std::uint64_t* cell, std::uint64_t expected,
                                                       std::uint64_t value) {
  return atomicCAS(reinterpret_cast<AtomicWord*>(cell), AtomicWord{expected}, AtomicWord{value});
}

/// `bits` must not be 0.
__device__ __forceinline__ unsigned lowest_bit(std::uint64_t bits) {
  return __ffsll(static_cast<long long>(bits)) - 1;
}

/// How many of the rising values are less than `bound`.
template <typename Number>
__device__ __forceinline__ std::uint32_t count_less(const Number* values, std::uint32_t count,
                                                    Number bound) {
  std::uint32_t low = 0;
  while (low < count) {
    const std::uint32_t middle = low + ((count - low) / 2);
    if (values[middle] < bound) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low;
}

/// The sign of `a - b`.
template <typename Number>
__device__ __forceinline__ int order_of(Number a, Number b) {
  return a < b ? -1 : a > b ? 1 : 0;
}

}  // namespace wordwarp::kernels
