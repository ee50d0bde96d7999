#include "io/joined_section.hpp"

#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <new>

#include "io/container_format.hpp"

namespace wordwarp::io {

JoinedSection::JoinedSection(std::span<const SectionPiece> pieces, const Descriptor& file)
    : size_(pieces.back().at + pieces.back().size),
      memory_(static_cast<char*>(mmap(nullptr, size_ + kSlack, PROT_READ | PROT_WRITE,
                                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {
  if (memory_ == MAP_FAILED) throw std::bad_alloc();
  for (const SectionPiece& piece : pieces) {
    if (piece.is_deflated) {
      inflate(piece);
    } else {
      map_or_copy(piece, file);
    }
  }
}

JoinedSection::~JoinedSection() { munmap(memory_, size_ + kSlack); }

void JoinedSection::release() const {
  for (const std::span<char> pages : mapped_) madvise(pages.data(), pages.size(), MADV_DONTNEED);
}

/// zlib runs out of room where a later piece has cut this one, which is no error.
void JoinedSection::inflate(const SectionPiece& piece) {
  uLongf size = std::min(PieceEntry::kMostDeflatedBytes, piece.size);
  const int status =
      uncompress(reinterpret_cast<Bytef*>(memory_ + piece.at), &size,
                 reinterpret_cast<const Bytef*>(piece.stored.data()), piece.stored.size());
  is_whole_ = is_whole_ && (status == Z_OK || status == Z_BUF_ERROR) && size == piece.size;
}

void JoinedSection::map_or_copy(const SectionPiece& piece, const Descriptor& file) {
  const auto page = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  const std::uint64_t head = std::min(piece.size, (page - (piece.at % page)) % page);
  std::uint64_t whole = (piece.size - head) / page * page;
  if (!file || (piece.file_offset + head) % page != 0) whole = 0;
  if (whole > 0) {
    const std::span pages(memory_ + piece.at + head, whole);
    if (mmap(pages.data(), whole, PROT_READ, MAP_SHARED | MAP_FIXED, file.get(),
             static_cast<off_t>(piece.file_offset + head)) == MAP_FAILED)
      throw std::bad_alloc();
    mapped_.push_back(pages);
  }
  piece.stored.copy(memory_ + piece.at, head);
  piece.stored.copy(memory_ + piece.at + head + whole, piece.size - head - whole, head + whole);
}

}  // namespace wordwarp::io
