// The CUDA runtime's functions for streams, events and the work that goes into them.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <list>
#include <map>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "device/emulation.hpp"
#include "emulator/block.hpp"
#include "emulator/fault.hpp"
#include "emulator/library_call.hpp"
#include "emulator/runtime_state.hpp"
#include "emulator/streams.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::emulator {
namespace {

constexpr unsigned kMaxThreads = 1024;
constexpr unsigned kMaxBlocks = 0x7FFFFFFF;
constexpr std::size_t kMaxSharedBytes = std::size_t{48} << 10;

std::atomic<std::uint64_t> launches = 0;
std::atomic<std::uint64_t> bytes_to_device = 0;
std::atomic<std::uint64_t> bytes_to_host = 0;
std::atomic<std::uint64_t> syncs = 0;

/// A device's time passes with its kernels' loads and stores, so that it is the same in every run.
double& milliseconds_on(int device) {
  static std::map<int, double> clocks;
  return clocks[device];
}

/// The live objects of a kind. The default stream is not among them: the project never uses it.
template <typename Object>
std::map<Object*, std::unique_ptr<Object>>& live() {
  static std::map<Object*, std::unique_ptr<Object>> objects;
  return objects;
}

template <typename Object>
cudaError_t create(Object** handle, Object object) {
  auto owned = std::make_unique<Object>(std::move(object));
  *handle = owned.get();
  live<Object>()[*handle] = std::move(owned);
  return cudaSuccess;
}

/// As `guarded`, once the handles have been found to be live.
template <typename... Objects>
cudaError_t with_handles(const std::function<cudaError_t()>& body, Objects*... handles) {
  return guarded([&] {
    return (live<Objects>().contains(handles) && ...) ? body() : cudaErrorInvalidResourceHandle;
  });
}

template <typename Object>
cudaError_t destroy(Object* handle) {
  return guarded([&] {
    return live<Object>().erase(handle) == 1 ? cudaSuccess : cudaErrorInvalidResourceHandle;
  });
}

Allocation& device_side(const void* address, std::size_t bytes) {
  Allocation* allocation = allocation_near(address);
  if (allocation == nullptr || allocation->device == Allocation::kPinnedHost) {
    fault("a copy or a library uses a host pointer, or a freed one, as a device pointer");
  }
  if (!allocation->holds(address, bytes))
    fault("overrun: a copy or a library passes the end of a device buffer");
  return *allocation;
}

void check_host_side(const void* address, std::size_t bytes) {
  const Allocation* allocation = allocation_near(address);
  if (allocation == nullptr) return;
  if (allocation->device != Allocation::kPinnedHost) {
    fault("a copy uses a device pointer as a host pointer");
  }
  if (!allocation->holds(address, bytes))
    fault("overrun: a copy passes the end of a pinned buffer");
}

/// The host may neither change the source of a copy in flight nor read its destination. The first
/// is found by a hash; for the second, the destination holds NaN until the copy is waited for.
void enqueue_copy(CUstream_st& stream, void* to, const void* from, std::size_t bytes, bool upload) {
  static std::list<std::string_view> in_flight;
  const void* on_device = upload ? to : from;
  const std::string_view on_host(static_cast<const char*>(upload ? from : to), bytes);
  device_side(on_device, bytes);
  check_host_side(on_host.data(), bytes);
  (upload ? bytes_to_device : bytes_to_host) += bytes;
  const bool alone = std::ranges::none_of(in_flight, [&](std::string_view other) {
    return other.data() < on_host.data() + bytes && on_host.data() < other.data() + other.size();
  });
  if (alone && !upload) std::memset(to, 0xFF, bytes);
  const auto hash = [on_host] { return std::hash<std::string_view>()(on_host); };
  enqueue(stream, [=, before = hash(), entry = in_flight.insert(in_flight.end(), on_host)] {
    if (alone && hash() != before) {
      fault("missing wait: the host changed a buffer while a copy was still using it");
    }
    use_device_bytes(on_device, bytes, upload);
    std::memcpy(to, from, bytes);
    in_flight.erase(entry);
  });
}

}  // namespace

void use_device_bytes(const void* address, std::size_t bytes, bool write) {
  device_side(address, bytes).touch(address, bytes, write);
}

void enqueue_library_call(cudaStream_t stream, const std::function<void()>& work) {
  const auto body = [&] {
    if (stream->device != current_device()) return cudaErrorInvalidResourceHandle;
    enqueue(*stream, work);
    ++launches;
    return cudaSuccess;
  };
  device::check(with_handles(body, stream), "calling a library");
}

cudaError_t enqueue_kernel(const Grid& grid, cudaStream_t stream, void (*run)(const void*),
                           const void* call, std::size_t call_bytes) {
  const auto body = [&] {
    if (stream->device != current_device()) return cudaErrorInvalidResourceHandle;
    if (grid.blocks == 0 || grid.blocks > kMaxBlocks || grid.threads == 0 ||
        grid.threads > kMaxThreads) {
      return cudaErrorInvalidConfiguration;
    }
    if (grid.shared_bytes > kMaxSharedBytes) return cudaErrorInvalidValue;
    if (is_made_to_fail()) return cudaErrorLaunchOutOfResources;
    const auto* bytes = static_cast<const std::byte*>(call);
    enqueue(*stream,
            [grid, run, device = stream->device, copy = std::vector(bytes, bytes + call_bytes)] {
              const std::uint64_t before = accesses();
              run_kernel({grid, device, run, copy});
              const double milliseconds = static_cast<double>(accesses() - before) *
                                          (device == slow_device() ? 4e-6 : 1e-6);
              milliseconds_on(device) += milliseconds;
              if (watchdog_milliseconds() > 0 && milliseconds > watchdog_milliseconds())
                sticky_error() = cudaErrorLaunchTimeout;
            });
    ++launches;
    return cudaSuccess;
  };
  return with_handles(body, stream);
}

}  // namespace wordwarp::emulator

std::optional<wordwarp::EmulatorCounts> wordwarp::emulator_counts() {
  return EmulatorCounts{.launches = emulator::launches,
                        .cublas_calls = emulator::cublas_calls(),
                        .nccl_calls = emulator::nccl_calls(),
                        .bytes_to_device = emulator::bytes_to_device,
                        .bytes_to_host = emulator::bytes_to_host,
                        .allocations = emulator::allocation_count(),
                        .syncs = emulator::syncs};
}

void* wordwarp::device::emulated_function(std::string_view name) {
  return name.starts_with("nccl") ? emulator::nccl_function(name) : emulator::cublas_function(name);
}

using namespace wordwarp::emulator;

/// A priority is only a hint.
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned /*flags*/,
                                         int /*priority*/) {
  static std::uint64_t streams = 0;
  return guarded([&] { return create(stream, {current_device(), ++streams, {}}); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return guarded(
      [&] { return create(event, {current_device(), {}, (flags & cudaEventDisableTiming) == 0}); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) { return destroy(stream); }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return destroy(event); }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const auto body = [&] {
    if (event->device != stream->device) return cudaErrorInvalidResourceHandle;
    if (event->has_timing) {
      event->milliseconds = std::make_shared<double>(-1);
      enqueue(*stream, [at = event->milliseconds, device = event->device] {
        *at = milliseconds_on(device);
      });
    }
    event->clock = capture(*stream);
    event->is_fresh = true;
    return cudaSuccess;
  };
  return with_handles(body, event, stream);
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  const auto body = [&] {
    if (!start->milliseconds || !end->milliseconds || start->device != end->device)
      return cudaErrorInvalidResourceHandle;
    if (*start->milliseconds < 0 || *end->milliseconds < 0) return cudaErrorNotReady;
    *milliseconds = static_cast<float>(*end->milliseconds - *start->milliseconds);
    return cudaSuccess;
  };
  return with_handles(body, start, end);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  const auto body = [&] {
    merge(stream->clock, event->clock);
    return cudaSuccess;
  };
  return with_handles(body, event, stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  ++syncs;
  return with_handles([&] { return finish(stream->clock), cudaSuccess; }, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  ++syncs;
  return with_handles([&] { return finish(event->clock), cudaSuccess; }, event);
}

/// The first answer after a record is that the work is not done, so that callers must ask again.
cudaError_t cudaEventQuery(cudaEvent_t event) {
  const auto body = [&] {
    if (std::exchange(event->is_fresh, false) || would_hang(event->clock)) return cudaErrorNotReady;
    return finish(event->clock), cudaSuccess;
  };
  return with_handles(body, event);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  if (kind != cudaMemcpyHostToDevice && kind != cudaMemcpyDeviceToHost) {
    fault("only copies between the host and a device are emulated");
  }
  const auto body = [&] {
    if (bytes > 0) enqueue_copy(*stream, to, from, bytes, kind == cudaMemcpyHostToDevice);
    return cudaSuccess;
  };
  return with_handles(body, stream);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                std::size_t bytes, cudaStream_t stream) {
  const auto body = [&] {
    if (device_side(to, bytes).device != to_device ||
        device_side(from, bytes).device != from_device)
      fault("a copy between devices names the wrong one");
    enqueue(*stream, [=] {
      use_device_bytes(from, bytes, false);
      use_device_bytes(to, bytes, true);
      std::memcpy(to, from, bytes);
    });
    return cudaSuccess;
  };
  return with_handles(body, stream);
}

cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes, cudaStream_t stream) {
  const auto body = [&] {
    device_side(to, bytes);
    enqueue(*stream, [=] {
      use_device_bytes(to, bytes, true);
      std::memset(to, value, bytes);
    });
    return cudaSuccess;
  };
  return with_handles(body, stream);
}

/// By the limits of the smallest supported card.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* /*kernel*/,
                                                          int threads, std::size_t shared_bytes) {
  return guarded([&] {
    if (threads <= 0) return cudaErrorInvalidValue;
    const auto by_memory = static_cast<int>(65536 / std::max<std::size_t>(shared_bytes, 1));
    *blocks = shared_bytes > kMaxSharedBytes ? 0 : std::min({16, 1024 / threads, by_memory});
    return cudaSuccess;
  });
}
