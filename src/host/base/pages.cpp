#include "base/pages.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <sys/mman.h>

#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::base {
namespace {

/// Below this a huge page would mostly be wasted.
constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

}  // namespace

Pages::~Pages() {
  if (data_ != nullptr) munmap(data_, size_);
}

void Pages::resize(std::size_t bytes) {
  if (bytes == 0) {
    *this = Pages();
    return;
  }
  void* moved = data_ == nullptr ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                                 : mremap(data_, size_, bytes, MREMAP_MAYMOVE);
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
