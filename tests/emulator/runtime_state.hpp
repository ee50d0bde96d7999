#pragma once

#include <driver_types.h>

#include <cstdint>
#include <functional>

/// What the fakes of the runtime's functions share.
namespace wordwarp::emulator {

/// The machine, from the environment: WORDWARP_EMULATED_GPUS, _DRIVER, _CAPABILITY, _MEMORY,
/// _SLOW_GPU and _WATCHDOG_MS.
int device_count();
int driver_version();
int compute_capability();
std::uint64_t device_memory_bytes();
/// The device whose clock says that its work takes four times as long, or -1.
int slow_device();
/// How long a kernel may take by that clock, or 0 for any time.
int watchdog_milliseconds();

/// Once it is set, every later call of the process fails with it and does nothing.
cudaError_t& sticky_error();
std::uint64_t allocation_count();

/// Counts an allocation or a launch, and tells whether it is WORDWARP_EMULATED_FAILING_CALL.
bool is_made_to_fail();

/// This thread's.
int& current_device();
cudaError_t& last_error();

/// Runs the body of a runtime function under the emulator's lock, unless there is no usable
/// driver or device, and remembers a failure for `cudaGetLastError`.
cudaError_t guarded(const std::function<cudaError_t()>& body);

}  // namespace wordwarp::emulator
