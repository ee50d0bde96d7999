#pragma once

#include <driver_types.h>

#include <cstddef>
#include <functional>
#include <span>

#include "device/resources.hpp"

/// For fakes of libraries that run kernels of their own.
namespace wordwarp::emulator {

/// Queues `work` as a launch on the stream, which must belong to the current device.
void enqueue_library_call(const device::Stream& stream, const std::function<void()>& work);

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
