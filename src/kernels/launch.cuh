#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "device/workspace.hpp"

/// Every kernel starts through `launch` and takes its shared memory from `shared_memory`. These two
/// are all that the emulator has to replace.
namespace wordwarp::kernels {

struct LaunchShape {
  unsigned blocks = 1;
  unsigned threads = 1;
  std::size_t shared_bytes = 0;
};

template <typename Arguments>
void launch(void (*kernel)(Arguments), const LaunchShape& shape, const device::Stream& stream,
            Arguments arguments) {
#ifdef __CUDACC__
  void* pointers[] = {&arguments};
  const cudaError_t status =
      cudaLaunchKernel(reinterpret_cast<const void*>(kernel), dim3(shape.blocks),
                       dim3(shape.threads), pointers, shape.shared_bytes, stream.handle());
#else
  const cudaError_t status = emulator::launch(kernel, shape.blocks, shape.threads,
                                              shape.shared_bytes, stream.handle(), arguments);
#endif
  device::check(status, "starting a kernel");
}

/// For kernels with a thread to an item.
inline LaunchShape thread_per_item(std::uint32_t items) {
  constexpr unsigned kThreads = 128;
  return {(items + kThreads - 1) / kThreads, kThreads};
}
__device__ __forceinline__ std::uint32_t item_of_thread() {
  return (blockIdx.x * blockDim.x) + threadIdx.x;
}

/// Launches a kernel that loops over `items_of_thread`, so that only the device need know how many
/// items there are. `most` is an upper bound on their number, and is below 2^31.
template <typename Arguments>
void launch_over(std::uint32_t most, void (*kernel)(Arguments), const device::Workspace& space,
                 const Arguments& arguments, std::size_t shared_bytes = 0) {
  constexpr unsigned kBlocksPerMultiprocessor = 16;
  const LaunchShape shape = thread_per_item(most);
  const unsigned resident = kBlocksPerMultiprocessor * space.gpu().multiprocessors;
  if (most == 0) return;
  launch(kernel, {shape.blocks < resident ? shape.blocks : resident, shape.threads, shared_bytes},
         space.stream(), arguments);
}

/// A range of item numbers, which is its own iterator.
struct ThreadItems {
  std::uint32_t item;
  std::uint32_t step;
  std::uint32_t count;

  [[nodiscard]] __device__ __forceinline__ ThreadItems begin() const { return *this; }
  [[nodiscard]] __device__ __forceinline__ std::uint32_t end() const { return count; }
  __device__ __forceinline__ std::uint32_t operator*() const { return item; }
  __device__ __forceinline__ void operator++() { item += step; }
  __device__ __forceinline__ bool operator!=(std::uint32_t end) const { return item < end; }
};

/// This thread's share of so many items. Neighbouring threads get neighbouring items.
__device__ __forceinline__ ThreadItems items_of_thread(std::uint32_t count) {
  return {item_of_thread(), gridDim.x * blockDim.x, count};
}

/// The block's dynamic shared memory, aligned to 16 bytes.
__device__ __forceinline__ char* shared_memory() {
#ifdef __CUDACC__
  extern __shared__ __align__(16) char dynamic_shared_memory[];
  return dynamic_shared_memory;
#else
  return emulator::shared_memory();
#endif
}

}  // namespace wordwarp::kernels
