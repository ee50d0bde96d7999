#pragma once

// Included ahead of every .cu file that g++ compiles. NVIDIA's headers supply the types and make
// __global__ and __device__ mean nothing; this supplies what nvcc has built in.

#include <cuda_runtime.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "emulator/intrinsics.hpp"

namespace wordwarp::emulator {

template <typename Arguments>
cudaError_t launch(void (*kernel)(Arguments), unsigned blocks, unsigned threads,
                   std::size_t shared_bytes, cudaStream_t stream, const Arguments& arguments) {
  static_assert(std::is_trivially_copyable_v<Arguments>, "arguments are copied as bytes");
  struct Call {
    void (*kernel)(Arguments);
    Arguments arguments;
  };
  const Call call{kernel, arguments};
  const auto run = [](const void* bytes) {
    const Call& stored = *static_cast<const Call*>(bytes);
    stored.kernel(stored.arguments);
  };
  return enqueue_kernel({blocks, threads, shared_bytes}, stream, run, &call, sizeof call);
}

template <typename T>
T shuffle(unsigned mask, T value, unsigned source_lane) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8);
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  return std::bit_cast<T>(static_cast<Bits>(
      meet_warp(Meeting::kShuffle, mask, std::bit_cast<Bits>(value), source_lane % 32)));
}

}  // namespace wordwarp::emulator

// NOLINTBEGIN(readability-identifier-naming): CUDA's own names.
#undef __shared__
#define __shared__ use_the_shared_memory_function_so_that_the_emulator_can_check_it
#define __launch_bounds__(...)
#define threadIdx (::wordwarp::emulator::position().thread)
#define blockIdx (::wordwarp::emulator::position().block)
#define blockDim (::wordwarp::emulator::position().block_size)
#define gridDim (::wordwarp::emulator::position().grid_size)

inline void __syncthreads() { wordwarp::emulator::meet_block(); }
inline void __syncwarp(unsigned mask = ~0U) {
  wordwarp::emulator::meet_warp(wordwarp::emulator::Meeting::kBarrier, mask, 0, 0);
}
inline unsigned __ballot_sync(unsigned mask, bool vote) {
  return static_cast<unsigned>(
      wordwarp::emulator::meet_warp(wordwarp::emulator::Meeting::kBallot, mask, vote ? 1 : 0, 0));
}
template <typename T>
T __shfl_sync(unsigned mask, T value, int lane) {
  return wordwarp::emulator::shuffle(mask, value, lane);
}
template <typename T>
T __shfl_xor_sync(unsigned mask, T value, int lane_mask) {
  return wordwarp::emulator::shuffle(mask, value, threadIdx.x ^ lane_mask);
}

template <typename T>
T __ldg(const T* address) {
  wordwarp::emulator::require_global(address);
  return *address;
}
template <typename T>
T __ldcg(const T* address) {
  return __ldg(address);
}
/// Fibers never interleave within an operation, so plain code is atomic. Its store is not reported,
/// since atomics do not race with each other.
template <typename T>
[[gnu::no_sanitize_thread]] T atomicAdd(T* address, T value) {
  wordwarp::emulator::check_atomic(address, sizeof(T));
  const T old = *address;
  *address = old + value;
  return old;
}
template <typename T>
[[gnu::no_sanitize_thread]] T atomicMax(T* address, T value) {
  wordwarp::emulator::check_atomic(address, sizeof(T));
  const T old = *address;
  *address = old < value ? value : old;
  return old;
}
template <typename T>
[[gnu::no_sanitize_thread]] T atomicCAS(T* address, T expected, T value) {
  wordwarp::emulator::check_atomic(address, sizeof(T));
  const T old = *address;
  *address = old == expected ? value : old;
  return old;
}

inline int __ffsll(long long bits) { return __builtin_ffsll(bits); }
inline int __popc(unsigned bits) { return std::popcount(bits); }
inline float __fdividef(float a, float b) { return a / b; }
#define __expf(x) std::exp(static_cast<float>(x))
#define __logf(x) std::log(static_cast<float>(x))
template <typename T>
T min(T a, T b) {
  return b < a ? b : a;
}
template <typename T>
T max(T a, T b) {
  return a < b ? b : a;
}
// NOLINTEND(readability-identifier-naming)
