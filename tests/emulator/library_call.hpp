#pragma once

#include <driver_types.h>

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>

#include "device/resources.hpp"

/// For fakes of libraries that run kernels of their own.
namespace wordwarp::emulator {

/// Queues `work` as a launch on the stream, which must belong to the current device.
void enqueue_library_call(cudaStream_t stream, const std::function<void()>& work);

/// A fake's address. Naming the real function's type has the compiler check its signature.
template <typename Real>
void* fake_of(Real* fake) {
  return reinterpret_cast<void*>(fake);
}
void* cublas_function(std::string_view name);
std::uint64_t cublas_calls();
void* nccl_function(std::string_view name);
std::uint64_t nccl_calls();

/// Inside such work: faults unless the bytes are device memory, and records their use.
void use_device_bytes(const void* address, std::size_t bytes, bool write);

template <typename T>
std::span<const T> read_span(const T* data, std::size_t count) {
  use_device_bytes(data, count * sizeof(T), false);
  return {data, count};
}

template <typename T>
std::span<T> written_span(T* data, std::size_t count) {
  use_device_bytes(data, count * sizeof(T), true);
  return {data, count};
}

}  // namespace wordwarp::emulator
