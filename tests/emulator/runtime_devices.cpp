// The CUDA runtime's functions for devices, errors and memory, under NVIDIA's own declarations.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <string>
#include <utility>

#include "emulator/memory.hpp"
#include "emulator/runtime_state.hpp"

namespace wordwarp::emulator {
namespace {

template <typename Number>
Number setting(const char* name, Number fallback) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? static_cast<Number>(std::stoll(value)) : fallback;
}

std::atomic<std::uint64_t> allocations = 0;

cudaError_t allocate_into(void** address, std::size_t bytes, int device) {
  if (address == nullptr) return cudaErrorInvalidValue;
  if (is_made_to_fail()) return cudaErrorMemoryAllocation;
  ++allocations;
  const bool fits =
      device == Allocation::kPinnedHost || bytes_in_use(device) + bytes <= device_memory_bytes();
  *address = bytes > 0 && fits ? allocate(bytes, device) : nullptr;
  return bytes > 0 && *address == nullptr ? cudaErrorMemoryAllocation : cudaSuccess;
}

cudaError_t free_checked(void* address, bool pinned) {
  return guarded([&] {
    return address == nullptr || release(address, pinned) ? cudaSuccess : cudaErrorInvalidValue;
  });
}

}  // namespace

bool is_made_to_fail() {
  static std::uint64_t calls = 0;
  return ++calls == setting("WORDWARP_EMULATED_FAILING_CALL", std::uint64_t{0});
}

int device_count() { return setting("WORDWARP_EMULATED_GPUS", 1); }
int driver_version() { return setting("WORDWARP_EMULATED_DRIVER", CUDART_VERSION); }
int compute_capability() {
  return setting("WORDWARP_EMULATED_CAPABILITY", WORDWARP_BUILT_CAPABILITY);
}
std::uint64_t device_memory_bytes() {
  return setting("WORDWARP_EMULATED_MEMORY", std::uint64_t{2} << 30);
}

int slow_device() { return setting("WORDWARP_EMULATED_SLOW_GPU", -1); }

int watchdog_milliseconds() { return setting("WORDWARP_EMULATED_WATCHDOG_MS", 0); }

cudaError_t& sticky_error() {
  static cudaError_t error = cudaSuccess;
  return error;
}

std::uint64_t allocation_count() { return allocations; }

int& current_device() {
  thread_local int device = 0;
  return device;
}

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

cudaError_t guarded(const std::function<cudaError_t()>& body) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  cudaError_t status = cudaErrorInsufficientDriver;
  if (driver_version() / 1000 >= CUDART_VERSION / 1000 && sticky_error() == cudaSuccess) {
    status = device_count() > 0 ? body() : cudaErrorNoDevice;
  }
  if (sticky_error() != cudaSuccess) status = sticky_error();
  if (status != cudaSuccess && status != cudaErrorNotReady) last_error() = status;
  return status;
}

}  // namespace wordwarp::emulator

using namespace wordwarp::emulator;

cudaError_t cudaGetLastError() { return std::exchange(last_error(), cudaSuccess); }

const char* cudaGetErrorString(cudaError_t error) {
  switch (error) {
    case cudaSuccess:
      return "no error";
    case cudaErrorInvalidValue:
      return "invalid argument";
    case cudaErrorMemoryAllocation:
      return "out of memory";
    case cudaErrorInvalidConfiguration:
      return "invalid configuration argument";
    case cudaErrorInvalidDevice:
      return "invalid device ordinal";
    case cudaErrorInvalidResourceHandle:
      return "invalid resource handle";
    case cudaErrorLaunchTimeout:
      return "the launch timed out and was terminated";
    default:
      return "emulated error";
  }
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = driver_version();
  return cudaSuccess;
}

/// As the real one, it leaves the count unwritten when it fails.
cudaError_t cudaGetDeviceCount(int* count) {
  return guarded([&] {
    *count = device_count();
    return cudaSuccess;
  });
}

cudaError_t cudaSetDevice(int device) {
  return guarded([&] {
    if (device < 0 || device >= device_count()) return cudaErrorInvalidDevice;
    current_device() = device;
    return cudaSuccess;
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return guarded([&] {
    if (device < 0 || device >= device_count()) return cudaErrorInvalidDevice;
    *properties = {};
    std::ranges::copy(std::string_view("emulated GPU"), properties->name);
    properties->major = compute_capability() / 10;
    properties->minor = compute_capability() % 10;
    properties->multiProcessorCount = 2;
    properties->totalGlobalMem = device_memory_bytes();
    return cudaSuccess;
  });
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return guarded([&] {
    *total = device_memory_bytes();
    *free = *total - bytes_in_use(current_device());
    return cudaSuccess;
  });
}

cudaError_t cudaMalloc(void** address, std::size_t bytes) {
  return guarded([&] { return allocate_into(address, bytes, current_device()); });
}

cudaError_t cudaMallocHost(void** address, std::size_t bytes) {
  return guarded([&] { return allocate_into(address, bytes, Allocation::kPinnedHost); });
}

/// The manual says only that these may wait for the device, so they do not.
cudaError_t cudaFree(void* address) { return free_checked(address, false); }
cudaError_t cudaFreeHost(void* address) { return free_checked(address, true); }
