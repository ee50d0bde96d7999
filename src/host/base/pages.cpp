#include "base/pages.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::base {
namespace {

/// Below this a huge page would mostly be wasted.
constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

constexpr std::size_t kPageBytes = 4096;

/// Small arrays come from the heap, since mapping them would cost more than using them.
bool is_small(std::size_t bytes) { return bytes <= 8 * kPageBytes; }

void* allocate(std::size_t bytes) {
  if (!is_small(bytes))
    return mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const std::size_t whole = (bytes + kPageBytes - 1) / kPageBytes * kPageBytes;
  return std::memset(operator new(whole, std::align_val_t{kPageBytes}), 0, whole);
}

void release(void* data, std::size_t bytes) {
  if (is_small(bytes)) {
    operator delete(data, std::align_val_t{kPageBytes});
  } else {
    munmap(data, bytes);
  }
}

void* reallocate(void* data, std::size_t old_bytes, std::size_t bytes) {
  if (!is_small(old_bytes) && !is_small(bytes))
    return mremap(data, old_bytes, bytes, MREMAP_MAYMOVE);
  void* moved = allocate(bytes);
  if (moved == MAP_FAILED || data == nullptr) return moved;
  std::memcpy(moved, data, std::min(old_bytes, bytes));
  release(data, old_bytes);
  return moved;
}

}  // namespace

Pages::~Pages() {
  if (data_ != nullptr) release(data_, size_);
}

void Pages::resize(std::size_t bytes) {
  if (bytes == 0) {
    *this = Pages();
    return;
  }
  void* moved = reallocate(data_, size_, bytes);
  if (moved == MAP_FAILED) {
    throw MemoryError(
        fmt::format("out of memory: the system refused {}; free some, or raise the "
                    "process's limit",
                    format_bytes(bytes)));
  }
  data_ = moved;
  size_ = bytes;
  if (size_ >= kHugePageBytes) madvise(data_, size_, MADV_HUGEPAGE);
}

void trim_heap() { malloc_trim(0); }

}  // namespace wordwarp::base
