#include "io/byte_stream.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/context.hpp"
#include "base/format.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::io {
namespace {

constexpr std::size_t kFirstBufferBytes = 4096;
constexpr int kPipePollMilliseconds = 100;

class FileSource final : public ByteSource {
 public:
  FileSource(std::string name, Descriptor file, const Context& context, std::uint64_t* counter,
             std::uint64_t most = UINT64_MAX)
      : name_(std::move(name)),
        file_(std::move(file)),
        context_(&context),
        counter_(counter),
        left_(most) {
    struct stat status{};
    may_block_ = fstat(file_.get(), &status) != 0 || !S_ISREG(status.st_mode);
  }

  std::size_t read(std::span<char> out) override {
    while (true) {
      base::throw_if_cancelled(*context_);
      pollfd readable{file_.get(), POLLIN, 0};
      if (may_block_ && poll(&readable, 1, kPipePollMilliseconds) <= 0) continue;
      const ssize_t count =
          ::read(file_.get(), out.data(), std::min<std::uint64_t>(out.size(), left_));
      if (count >= 0) {
        left_ -= static_cast<std::uint64_t>(count);
        if (counter_ != nullptr) *counter_ += static_cast<std::uint64_t>(count);
        return static_cast<std::size_t>(count);
      }
      if (errno != EINTR && errno != EAGAIN) throw_unreadable(name_, errno);
    }
  }

 private:
  std::string name_;
  Descriptor file_;
  const Context* context_;
  std::uint64_t* counter_;
  std::uint64_t left_;
  bool may_block_;
};

class SpoolSource final : public ByteSource {
 public:
  SpoolSource(std::shared_ptr<const Spool> spool, std::uint64_t offset, std::uint64_t size)
      : spool_(std::move(spool)), offset_(offset), end_(offset + size) {}

  std::size_t read(std::span<char> out) override {
    out = out.first(std::min<std::uint64_t>(out.size(), end_ - offset_));
    spool_->read(offset_, out);
    offset_ += out.size();
    return out.size();
  }

 private:
  std::shared_ptr<const Spool> spool_;
  std::uint64_t offset_;
  std::uint64_t end_;
};

}  // namespace

std::string_view ByteStream::peek(std::size_t bytes) {
  if (end_ - start_ < bytes && !ended_) {
    if (start_ > 0) std::copy(buffer_.data() + start_, buffer_.data() + end_, buffer_.data());
    end_ -= std::exchange(start_, 0);
    while (end_ < bytes && !ended_) {
      // The buffer grows with what arrives, since most files in a folder are small.
      if (end_ == buffer_.size()) buffer_.resize(std::max(kFirstBufferBytes, 2 * end_));
      const std::size_t count = source_->read(std::span(buffer_).subspan(end_));
      end_ += count;
      ended_ = count == 0;
    }
  }
  return {buffer_.data() + start_, end_ - start_};
}

std::size_t ByteStream::read(std::span<char> out) {
  if (start_ == end_) return ended_ ? 0 : source_->read(out);
  const std::size_t count = std::min(out.size(), end_ - start_);
  std::copy_n(buffer_.data() + start_, count, out.data());
  start_ += count;
  return count;
}

ByteStream open_file(const std::string& path, const Context& context, std::uint64_t* counter) {
  const std::string name = path == "-" ? "standard input" : path;
  // O_NONBLOCK, so that a named pipe with no writer yet is waited for where we can be cancelled.
  Descriptor file(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file) throw_unreadable(name, errno);
  return {name, std::make_unique<FileSource>(name, std::move(file), context, counter)};
}

ByteStream open_descriptor(const std::string& name, Descriptor file, const Context& context) {
  return {name, std::make_unique<FileSource>(name, std::move(file), context, nullptr)};
}

ByteStream open_part(const FilePart& part, const Context& context, std::uint64_t* counter) {
  if (part.is_whole()) return open_file(part.path, context, counter);
  Descriptor file(open(part.path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  const off_t size = file ? lseek(file.get(), 0, SEEK_END) : -1;
  if (size < 0 || lseek(file.get(), static_cast<off_t>(part.bytes.begin), SEEK_SET) < 0)
    throw_unreadable(part.path, errno);
  if (static_cast<std::uint64_t>(size) != part.file_size) {
    throw InputError(
        fmt::format("{} has {}, and had {} when it was listed; let nothing write to it meanwhile, "
                    "and give every rank the same file",
                    part.path, count_of(size, "byte"), format_count(part.file_size)));
  }
  return {part.path, std::make_unique<FileSource>(part.path, std::move(file), context, counter,
                                                  part.bytes.size())};
}

ByteStream open_bytes(std::string name, std::string_view bytes) {
  const auto copy = std::make_shared<Spool>(UINT64_MAX, "");
  copy->append(bytes);
  return open_spooled(std::move(name), copy, 0, bytes.size());
}

ByteStream open_spooled(std::string name, std::shared_ptr<const Spool> spool, std::uint64_t offset,
                        std::uint64_t size) {
  return {std::move(name), std::make_unique<SpoolSource>(std::move(spool), offset, size)};
}

void throw_unreadable(const std::string& path, int error) {
  const char* remedy = "";
  if (error == ENOENT || error == ENOTDIR) remedy = "; check the path";
  if (error == EACCES) remedy = "; check its permissions";
  if (error == EISDIR) remedy = "; name a file in it";
  throw InputError(fmt::format("cannot read {}: {}{}", path, base::describe_errno(error), remedy));
}

}  // namespace wordwarp::io
