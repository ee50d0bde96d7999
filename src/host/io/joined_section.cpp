#include "io/joined_section.hpp"

#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <new>

#include "io/container_format.hpp"

namespace wordwarp::io {

JoinedSection::JoinedSection(std::span<const SectionExtent> extents, const Descriptor& file)
    : size_(extents.back().at + extents.back().size),
      memory_(static_cast<char*>(mmap(nullptr, size_ + kSlack, PROT_READ | PROT_WRITE,
                                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {
  if (memory_ == MAP_FAILED) throw std::bad_alloc();
  for (const SectionExtent& extent : extents) {
    if (extent.is_deflated) {
      inflate(extent);
    } else {
      map_or_copy(extent, file);
    }
  }
}

JoinedSection::~JoinedSection() { munmap(memory_, size_ + kSlack); }

void JoinedSection::release() const {
  for (const std::span<char> pages : mapped_) madvise(pages.data(), pages.size(), MADV_DONTNEED);
}

/// zlib runs out of room where a later extent has cut this one, which is no error.
void JoinedSection::inflate(const SectionExtent& extent) {
  uLongf size = std::min(ExtentEntry::kMostDeflatedBytes, extent.size);
  const int status =
      uncompress(reinterpret_cast<Bytef*>(memory_ + extent.at), &size,
                 reinterpret_cast<const Bytef*>(extent.stored.data()), extent.stored.size());
  is_whole_ = is_whole_ && (status == Z_OK || status == Z_BUF_ERROR) && size == extent.size;
}

void JoinedSection::map_or_copy(const SectionExtent& extent, const Descriptor& file) {
  const auto page = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  const std::uint64_t head = std::min(extent.size, (page - (extent.at % page)) % page);
  std::uint64_t whole = (extent.size - head) / page * page;
  if (!file || (extent.file_offset + head) % page != 0) whole = 0;
  if (whole > 0) {
    const std::span pages(memory_ + extent.at + head, whole);
    if (mmap(pages.data(), whole, PROT_READ, MAP_SHARED | MAP_FIXED, file.get(),
             static_cast<off_t>(extent.file_offset + head)) == MAP_FAILED)
      throw std::bad_alloc();
    mapped_.push_back(pages);
  }
  extent.stored.copy(memory_ + extent.at, head);
  extent.stored.copy(memory_ + extent.at + head + whole, extent.size - head - whole, head + whole);
}

}  // namespace wordwarp::io
