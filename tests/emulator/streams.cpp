#include "emulator/streams.hpp"

#include <algorithm>
#include <list>

#include "emulator/fault.hpp"

namespace wordwarp::emulator {
namespace {

struct Operation {
  std::uint64_t stream;
  Clock clock;
  std::function<void()> work;
};

/// In the order given, which respects every wait.
std::list<Operation>& pending() {
  static std::list<Operation> operations;
  return operations;
}

Clock& host_clock() {
  static Clock clock;
  return clock;
}

/// For some streams, the number of the operation that does not end.
Clock& hanging() {
  static Clock operations;
  return operations;
}

}  // namespace

void hang(const CUstream_st& stream) { hanging().emplace(stream.id, stream.clock.at(stream.id)); }

bool would_hang(const Clock& clock) {
  return std::ranges::any_of(hanging(), [&](const auto& operation) {
    return clock.contains(operation.first) && clock.at(operation.first) >= operation.second;
  });
}

void stop_hanging() { hanging().clear(); }

void merge(Clock& into, const Clock& other) {
  for (const auto& [stream, count] : other) into[stream] = std::max(into[stream], count);
}

Clock capture(const CUstream_st& stream) {
  Clock clock = stream.clock;
  merge(clock, host_clock());
  return clock;
}

void enqueue(CUstream_st& stream, std::function<void()> work) {
  stream.clock = capture(stream);
  ++stream.clock[stream.id];
  pending().push_back({stream.id, stream.clock, std::move(work)});
}

void finish(const Clock& clock) {
  if (would_hang(clock)) fault("the host waits for work that will never end");
  merge(host_clock(), clock);
  pending().remove_if([](const Operation& operation) {
    if (operation.clock.at(operation.stream) > host_clock()[operation.stream]) return false;
    open_device_memory();
    operation.work();
    close_device_memory(operation.stream, operation.clock);
    return true;
  });
}

}  // namespace wordwarp::emulator
