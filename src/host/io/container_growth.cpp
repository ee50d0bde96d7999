#include "io/container_growth.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "base/format.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::io {

ContainerGrowth::ContainerGrowth(const Container& old, const FileKind& kind)
    : old_(&old),
      kind_(kind),
      file_(open(old.path().c_str(), O_WRONLY | O_CLOEXEC)),
      length_(old.size()),
      writer_([this](std::string_view bytes) { write(bytes); }, kind, old.size()) {
  struct stat own{};
  struct stat mapped{};
  if (!file_ || fstat(file_.get(), &own) != 0 || fstat(old.descriptor().get(), &mapped) != 0)
    fail();
  if (own.st_ino != mapped.st_ino)
    throw OutputError(old.path() + " was replaced by another process meanwhile; try again");
}

/// If a step fails, the header still hides the unfinished volume.
ContainerGrowth::~ContainerGrowth() {
  if (is_unfinished_ && go_back_to_old_end()) static_cast<void>(write_header(old_->header()));
}

void ContainerGrowth::commit() {
  flush();
  if (fsync(file_.get()) != 0 || !write_header(ContainerHeader::make(kind_, length_))) fail();
  is_unfinished_ = false;
}

void ContainerGrowth::write(std::string_view bytes) {
  constexpr std::size_t kBufferBytes = std::size_t{256} << 10;
  if (buffer_.append(bytes).size() >= kBufferBytes) flush();
}

void ContainerGrowth::flush() {
  if (!std::exchange(is_unfinished_, true) && !go_back_to_old_end()) fail();
  const auto offset = static_cast<off_t>(length_);
  if (lseek(file_.get(), offset, SEEK_SET) < 0 || !write_all(file_, buffer_)) fail();
  // The disk starts now, so that the last sync has little left to wait for.
  sync_file_range(file_.get(), offset, std::ssize(buffer_), SYNC_FILE_RANGE_WRITE);
  length_ += buffer_.size();
  buffer_.clear();
}

/// The header lies within one sector, which a disk writes whole.
bool ContainerGrowth::write_header(const ContainerHeader& header) const {
  return pwrite(file_.get(), &header, sizeof header, 0) == sizeof header && fsync(file_.get()) == 0;
}

bool ContainerGrowth::go_back_to_old_end() const {
  return write_header(ContainerHeader::make(kind_, old_->size(), true)) &&
         ftruncate(file_.get(), static_cast<off_t>(old_->size())) == 0;
}

void ContainerGrowth::fail() const {
  const int error = errno;
  const std::string cause = base::describe_errno(error);
  throw OutputError(fmt::format("cannot add to {}, which is as it was: {}", old_->path(),
                                means_disk_full(error)
                                    ? fmt::format("the disk is full ({}); free some space", cause)
                                    : cause + "; copy it to a place where you may write"));
}

}  // namespace wordwarp::io
