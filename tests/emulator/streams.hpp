#pragma once

#include <driver_types.h>

#include <cstdint>
#include <functional>
#include <memory>

#include "emulator/memory.hpp"

/// The types behind `cudaStream_t` and `cudaEvent_t`.
struct CUstream_st {
  int device;
  std::uint64_t id;
  /// What the next operation will come after.
  wordwarp::emulator::Clock clock;
};
struct CUevent_st {
  int device;
  wordwarp::emulator::Clock clock;
  bool has_timing;
  /// Once it has been recorded; negative until it has happened.
  std::shared_ptr<double> milliseconds;
  bool is_fresh = false;
};

/// Work is put off until the host waits for it, and then only what it waits for is done.
namespace wordwarp::emulator {

void enqueue(CUstream_st& stream, std::function<void()> work);

/// What a stream has been given so far, and what the host has waited for.
Clock capture(const CUstream_st& stream);
void merge(Clock& into, const Clock& other);

/// Faults if that would never end.
void finish(const Clock& clock);

/// The stream's last operation will not end until `stop_hanging` is called.
void hang(const CUstream_st& stream);
bool would_hang(const Clock& clock);
void stop_hanging();

}  // namespace wordwarp::emulator
