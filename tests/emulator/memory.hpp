#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>

namespace wordwarp::emulator {

/// For each stream, how many of its operations are known to have finished.
using Clock = std::map<std::uint64_t, std::uint64_t>;

/// The bytes from `begin` up to `end` of an allocation.
struct Extent {
  std::size_t begin = SIZE_MAX;
  std::size_t end = 0;
};

struct Allocation {
  static constexpr int kPinnedHost = -1;

  char* data = nullptr;
  std::size_t size = 0;
  int device = kPinnedHost;
  /// What the running operation has read, and written.
  Extent read;
  Extent written;
  /// By stream and whether it wrote: the number and extent of the last operation that did so.
  std::map<std::pair<std::uint64_t, bool>, std::pair<std::uint64_t, Extent>> history;

  [[nodiscard]] bool holds(const void* address, std::size_t bytes) const {
    const std::size_t offset =
        reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(data);
    return offset < size && bytes <= size - offset;
  }
  void touch(const void* address, std::size_t bytes, bool write);
};

/// New memory holds 0xFF bytes, which as floats are NaN. Device memory cannot be touched by the
/// host: it is inaccessible except while an operation runs.
void* allocate(std::size_t bytes, int device);
/// False if `address` is not the start of an allocation of that kind.
bool release(void* address, bool pinned);
std::size_t bytes_in_use(int device);

/// The allocation in which `address` lies, or in the guard after which it does; else null.
Allocation* allocation_near(const void* address);

void open_device_memory();
/// Faults if the operation that ran, which is number `clock[stream]` of its stream, touched bytes
/// that another stream also did without either waiting for the other.
void close_device_memory(std::uint64_t stream, const Clock& clock);

}  // namespace wordwarp::emulator
