#include "device/resources.hpp"

#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::device {
namespace {

std::string_view remedy_for(cudaError_t error) {
  switch (error) {
    case cudaErrorMemoryAllocation:
      return "see with nvidia-smi what else uses the GPU, or give --backend cpu";
    case cudaErrorDevicesUnavailable:
      return "another process holds the GPU; name another with --devices";
    case cudaErrorLaunchTimeout:
      return "the watchdog of the display that it drives ended a kernel; name another GPU with "
             "--devices, or give --backend cpu";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      return "update the driver, or rebuild with this card in WORDWARP_GPU_ARCHITECTURES";
    default:
      return "run `gpu_w2v selftest`, or give --backend cpu";
  }
}

cudaEvent_t create_event(Timing timing) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(
            &event, cudaEventBlockingSync | (timing == Timing::kOn ? 0 : cudaEventDisableTiming)),
        "creating an event");
  return event;
}

cudaStream_t create_stream(Priority priority) {
  // Lower numbers are more urgent, and CUDA clamps them to the device's range.
  const int number = priority == Priority::kUrgent ? -100 : 0;
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, number), "creating a stream");
  return stream;
}

}  // namespace

void check(int status, std::string_view doing) {
  const auto error = static_cast<cudaError_t>(status);
  if (error == cudaSuccess) return;
  cudaGetLastError();  // Otherwise a later, unrelated check would report it again.
  throw DeviceError(fmt::format("the GPU failed while {}: {}; {}", doing, cudaGetErrorString(error),
                                remedy_for(error)));
}

void use_device(int id) { check(cudaSetDevice(id), "starting"); }

void try_use_device(int id) noexcept { cudaSetDevice(id); }

std::uint64_t free_memory_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measuring its memory");
  return free;
}

Allocation allocate(Place place, std::size_t bytes) {
  void* memory = nullptr;
  if (bytes == 0) return {memory, [](void*) {}};
  const std::string doing = "allocating " + format_bytes(bytes);
  if (place == Place::kDevice) {
    check(cudaMalloc(&memory, bytes), doing);
    return {memory, [](void* used) { cudaFree(used); }};
  }
  check(cudaMallocHost(&memory, bytes), doing + " of pinned memory");
  return {memory, [](void* used) { cudaFreeHost(used); }};
}

Event::Event(Timing timing)
    : handle_(create_event(timing), [](cudaEvent_t event) { cudaEventDestroy(event); }) {}

void Event::synchronize() const { check(cudaEventSynchronize(handle()), "working"); }

bool Event::has_happened() const {
  const cudaError_t status = cudaEventQuery(handle());
  if (status != cudaErrorNotReady) check(status, "working");
  return status == cudaSuccess;
}

double Event::seconds_since(const Event& earlier) const {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, earlier.handle(), handle()), "timing its work");
  return milliseconds / 1e3;
}

Stream::Stream(Priority priority)
    : handle_(create_stream(priority), [](cudaStream_t stream) {
        cudaStreamSynchronize(stream);
        cudaStreamDestroy(stream);
      }) {}

void Stream::upload_bytes(void* to, const void* from, std::size_t bytes) const {
  if (bytes > 0)
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, handle()), "copying");
}

void Stream::download_bytes(void* to, const void* from, std::size_t bytes) const {
  if (bytes > 0)
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, handle()), "copying");
}

void Stream::copy_bytes(void* to, int to_device, const void* from, int from_device,
                        std::size_t bytes) const {
  if (bytes > 0)
    check(cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, handle()), "copying");
}

void Stream::zero_bytes(void* to, std::size_t bytes) const {
  if (bytes > 0) check(cudaMemsetAsync(to, 0, bytes, handle()), "clearing memory");
}

void Stream::record(const Event& event) const {
  check(cudaEventRecord(event.handle(), handle()), "recording an event");
}

void Stream::wait_for(const Event& event) const {
  check(cudaStreamWaitEvent(handle(), event.handle(), cudaEventWaitDefault), "ordering its work");
}

Finisher::~Finisher() { cudaStreamSynchronize(stream_->handle()); }

void Stream::synchronize() const { check(cudaStreamSynchronize(handle()), "working"); }

}  // namespace wordwarp::device
