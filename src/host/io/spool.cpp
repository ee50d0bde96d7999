#include "io/spool.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/format.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::io {
namespace {

/// Repeats pread or pwrite until every byte has moved.
template <typename Transfer, typename Byte>
bool transfer_all(Transfer transfer, int file, std::span<Byte> bytes, std::uint64_t offset) {
  while (!bytes.empty()) {
    const ssize_t moved = transfer(file, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (moved < 0 && errno == EINTR) continue;
    if (moved == 0) errno = EIO;
    if (moved <= 0) return false;
    bytes = bytes.subspan(static_cast<std::size_t>(moved));
    offset += static_cast<std::uint64_t>(moved);
  }
  return true;
}

}  // namespace

Spool::Spool(std::uint64_t memory_budget, std::string folder)
    : memory_budget_(memory_budget), folder_(temporary_folder(std::move(folder))) {}

Spool::~Spool() {
  if (mapping_ != nullptr) munmap(mapping_, size_);
}

void Spool::append(std::string_view bytes) {
  const std::uint64_t offset = size_;
  grow_to(size_ + bytes.size());
  overwrite(offset, bytes);
}

void Spool::grow_to(std::uint64_t size) {
  if (!is_on_disk() && size > memory_budget_) move_to_disk();
  if (!is_on_disk() && size > memory_.size()) {
    memory_.resize(std::min(memory_budget_, std::max(size, 2 * memory_.size())));
  }
  size_ = size;
}

/// Giving back memory or disk is only advice to the system, so a failure is no error.
void Spool::discard_before(std::uint64_t offset) {
  constexpr std::uint64_t kHugePageBytes = std::uint64_t{2} << 20;
  const std::uint64_t end = offset / kHugePageBytes * kHugePageBytes;
  if (end <= discarded_) return;
  if (is_on_disk()) {
    fallocate(file_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              static_cast<off_t>(discarded_), static_cast<off_t>(end - discarded_));
  } else {
    madvise(memory_.data() + discarded_, end - discarded_, MADV_DONTNEED);
  }
  discarded_ = end;
}

void Spool::read(std::uint64_t offset, std::span<char> out) const {
  if (!is_on_disk()) {
    std::copy_n(memory_.data() + offset, out.size(), out.data());
  } else if (!transfer_all(pread, file_.get(), out, offset)) {
    fail(errno);
  }
}

void Spool::overwrite(std::uint64_t offset, std::string_view bytes) {
  if (!is_on_disk()) {
    std::ranges::copy(bytes, memory_.data() + offset);
  } else if (!transfer_all(pwrite, file_.get(), std::span(bytes), offset)) {
    fail(errno);
  }
}

std::string_view Spool::seal(std::uint64_t size) {
  size_ = size;
  if (!is_on_disk() || size == 0) {
    memory_.resize(size);
    return {memory_.data(), size};
  }
  if (ftruncate(file_.get(), static_cast<off_t>(size)) != 0) fail(errno);
  void* mapping = mmap(nullptr, size, PROT_READ, MAP_SHARED, file_.get(), 0);
  if (mapping == MAP_FAILED) fail(errno);
  mapping_ = static_cast<char*>(mapping);
  return {mapping_, size};
}

void Spool::release(std::string_view part) const {
  if (mapping_ == nullptr) return;
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const auto offset = static_cast<std::size_t>(part.data() - mapping_);
  madvise(mapping_ + (offset / page * page), (offset % page) + part.size(), MADV_DONTNEED);
}

void Spool::move_to_disk() {
  TemporaryFile temporary = create_temporary(folder_, 0600);
  if (!temporary.file) fail(errno);
  if (!temporary.path.empty()) unlink(temporary.path.c_str());
  file_ = std::move(temporary.file);
  overwrite(0, {memory_.data(), size_});
  memory_ = {};
}

void Spool::fail(int error) const {
  const std::string cause = base::describe_errno(error);
  throw OutputError(fmt::format(
      "cannot keep a temporary file in {}: {}; name a folder with room with --temp-dir", folder_,
      means_disk_full(error) ? fmt::format("the disk is full ({})", cause) : cause));
}

}  // namespace wordwarp::io
