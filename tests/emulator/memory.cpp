#include "emulator/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "emulator/fault.hpp"

namespace wordwarp::emulator {
namespace {

constexpr std::size_t kGuardBytes = std::size_t{1} << 20;

std::map<const char*, Allocation>& allocations() {
  static std::map<const char*, Allocation> all;
  return all;
}

void protect(const Allocation& allocation, int access) {
  if (allocation.device != Allocation::kPinnedHost)
    mprotect(allocation.data, allocation.size, access);
}

void check_order(Allocation& allocation, Extent extent, bool write, std::uint64_t stream,
                 const Clock& clock) {
  if (extent.begin >= extent.end) return;
  for (const auto& [who, use] : allocation.history) {
    const auto known = clock.find(who.first);
    const bool ordered = known != clock.end() && known->second >= use.first;
    const bool overlaps = use.second.begin < extent.end && extent.begin < use.second.end;
    if (!ordered && overlaps && (write || who.second)) {
      fault(
          "missing stream wait: two streams use the same bytes, one writes them, and neither "
          "waits for the other");
    }
  }
  allocation.history[{stream, write}] = {clock.at(stream), extent};
}

}  // namespace

void Allocation::touch(const void* address, std::size_t bytes, bool write) {
  Extent& extent = write ? written : read;
  const auto offset = static_cast<std::size_t>(static_cast<const char*>(address) - data);
  extent = {std::min(extent.begin, offset), std::max(extent.end, offset + bytes)};
}

void* allocate(std::size_t bytes, int device) {
  void* memory = mmap(nullptr, bytes + kGuardBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED || mprotect(memory, bytes, PROT_READ | PROT_WRITE) != 0) return nullptr;
  std::memset(memory, 0xFF, bytes);
  auto* data = static_cast<char*>(memory);
  protect(allocations()[data] = {data, bytes, device}, PROT_NONE);
  return memory;
}

bool release(void* address, bool pinned) {
  const auto found = allocations().find(static_cast<const char*>(address));
  if (found == allocations().end() || pinned != (found->second.device == Allocation::kPinnedHost)) {
    return false;
  }
  munmap(address, found->second.size + kGuardBytes);
  allocations().erase(found);
  return true;
}

std::size_t bytes_in_use(int device) {
  std::size_t bytes = 0;
  for (const auto& [data, each] : allocations()) bytes += each.device == device ? each.size : 0;
  return bytes;
}

Allocation* allocation_near(const void* address) {
  const auto* byte = static_cast<const char*>(address);
  const auto after = allocations().upper_bound(byte);
  if (after == allocations().begin()) return nullptr;
  Allocation& before = std::prev(after)->second;
  return byte < before.data + before.size + kGuardBytes ? &before : nullptr;
}

void open_device_memory() {
  for (const auto& [data, each] : allocations()) protect(each, PROT_READ | PROT_WRITE);
}

void close_device_memory(std::uint64_t stream, const Clock& clock) {
  for (auto& [data, each] : allocations()) {
    check_order(each, std::exchange(each.read, {}), false, stream, clock);
    check_order(each, std::exchange(each.written, {}), true, stream, clock);
    protect(each, PROT_NONE);
  }
}

}  // namespace wordwarp::emulator
