#include "wordwarp/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "base/format.hpp"
#include "io/descriptor.hpp"
#include "io/inputs.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBufferBytes = std::size_t{128} << 10;
constexpr off_t kWriteBackBytes = off_t{4} << 20;

/// Where a chain of links ends, so that the file is replaced and the link stays.
fs::path follow_links(fs::path path) {
  std::error_code error;
  for (int hops = 0; hops < 40 && fs::is_symlink(path, error); ++hops) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

/// The descriptor that a name such as /dev/stdout stands for, or -1. It is shared rather than
/// replaced, since the shell may have opened a file there to append to.
int inherited_descriptor(std::string_view path) {
  if (path == "-" || path == "/dev/stdout" || path == "/dev/fd/1") return STDOUT_FILENO;
  if (path == "/dev/stderr" || path == "/dev/fd/2") return STDERR_FILENO;
  return -1;
}

}  // namespace

class OutputFile::Impl {
 public:
  Impl(const std::string& path, std::span<const std::string> inputs)
      : name_(path == "-" ? "standard output" : path) {
    if (path.empty()) throw UsageError("the name of an output file is empty");
    struct stat old{};
    const bool exists = stat(path.c_str(), &old) == 0;
    if (const int inherited = inherited_descriptor(path); inherited >= 0) {
      file_ = io::Descriptor(fcntl(inherited, F_DUPFD_CLOEXEC, 0));
    } else if (!exists && errno != ENOENT) {
      fail(errno);
    } else if (exists && !S_ISREG(old.st_mode)) {
      file_ = io::Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    } else {
      if (exists) check_replaceable(path, inputs);
      open_replacement(path);
      if (file_ && exists) fchmod(file_.get(), old.st_mode & 0777);
    }
    if (!file_) fail(errno);
  }
  explicit Impl(const std::string& shared_name)
      : name_(shared_name),
        file_(open(shared_name.c_str(), O_WRONLY | O_CLOEXEC)),
        is_shared_(true) {
    if (!file_) fail(errno);
  }
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;
  ~Impl() {
    if (!temporary_path_.empty()) unlink(temporary_path_.c_str());
  }

  void reserve(std::uint64_t bytes) {
    if (!replaces_file() || bytes == 0) return;
    if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur) fail(EFBIG);
    if (fallocate(file_.get(), FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(bytes)) != 0 &&
        io::means_disk_full(errno)) {
      fail(errno);
    }
  }

  void write(std::string_view bytes) {
    if (buffer_.size() + bytes.size() <= kBufferBytes) {
      buffer_.append(bytes);
      return;
    }
    flush();
    write_through(bytes);
  }

  void sync() {
    flush();
    if (is_shared_ && fsync(file_.get()) != 0) fail(errno);
    if (is_shared_ || !replaces_file()) return;
    // Truncating to the present size gives back what was reserved and not used.
    const int file = file_.get();
    if (ftruncate(file, written_) != 0 || fsync(file) != 0) fail(errno);
  }

  void commit() {
    sync();
    if (!replaces_file()) return;
    name_temporary();
    if (std::rename(temporary_path_.c_str(), target_.c_str()) != 0) fail(errno);
    temporary_path_.clear();
    // Not every file system can sync a folder, and either version of the file is whole.
    const io::Descriptor folder(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (folder) fsync(folder.get());
  }

  std::string share() {
    if (!replaces_file())
      throw UsageError(fmt::format("several ranks cannot write to {}; name a file", name_));
    sync();
    name_temporary();
    is_shared_ = true;
    return fs::absolute(temporary_path_);
  }

 private:
  void name_temporary() {
    if (!temporary_path_.empty()) return;
    const std::string name = io::temporary_name(folder_);
    const std::string self = fmt::format("/proc/self/fd/{}", file_.get());
    if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0) fail(errno);
    temporary_path_ = name;
  }

  [[nodiscard]] bool replaces_file() const { return !target_.empty(); }

  void check_replaceable(const std::string& path, std::span<const std::string> inputs) const {
    if (io::is_read_as_text(path, inputs)) {
      throw UsageError(
          fmt::format("{} is an input and would be overwritten; name another output", path));
    }
    if (access(path.c_str(), W_OK) != 0) fail(errno);
  }

  void open_replacement(const std::string& path) {
    target_ = follow_links(path);
    folder_ = target_.has_parent_path() ? target_.parent_path().string() : ".";
    io::TemporaryFile temporary = io::create_temporary(folder_, 0666);
    file_ = std::move(temporary.file);
    temporary_path_ = std::move(temporary.path);
  }

  void flush() {
    write_through(buffer_);
    buffer_.clear();
  }

  void write_through(std::string_view bytes) {
    if (!io::write_all(file_, bytes)) fail(errno);
    written_ += static_cast<off_t>(bytes.size());
    if (!replaces_file() || written_ - sent_ < kWriteBackBytes) return;
    // The disk starts now, so that the last sync has little left to wait for.
    sync_file_range(file_.get(), sent_, written_ - sent_, SYNC_FILE_RANGE_WRITE);
    sent_ = written_;
  }

  [[noreturn]] void fail(int error) const {
    const std::string cause = base::describe_errno(error);
    std::string explained = cause + "; choose another place";
    if (io::means_disk_full(error)) {
      explained = fmt::format("the disk is full ({}); free some space or write elsewhere", cause);
    } else if (error == ENOENT) {
      explained = fmt::format("the folder {} does not exist; create it first", folder_);
    } else if (error == EISDIR) {
      explained = "it is a folder; name a file in it";
    }
    throw OutputError(fmt::format("cannot write {}: {}", name_, explained));
  }

  std::string name_;
  fs::path target_;  ///< Empty when writing directly.
  std::string folder_;
  std::string temporary_path_;
  io::Descriptor file_;
  std::string buffer_;
  off_t written_ = 0;
  off_t sent_ = 0;
  bool is_shared_ = false;
};

OutputFile::OutputFile(const std::string& path, std::span<const std::string> inputs)
    : impl_(std::make_unique<Impl>(path, inputs)) {}
OutputFile::OutputFile(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
OutputFile::OutputFile(OutputFile&&) noexcept = default;
OutputFile& OutputFile::operator=(OutputFile&&) noexcept = default;
OutputFile::~OutputFile() = default;

void OutputFile::reserve(std::uint64_t bytes) { impl_->reserve(bytes); }
void OutputFile::write(std::string_view bytes) { impl_->write(bytes); }
void OutputFile::sync() { impl_->sync(); }
void OutputFile::commit() { impl_->commit(); }
std::string OutputFile::share() { return impl_->share(); }

OutputFile OutputFile::join(const std::string& shared_name) {
  return OutputFile(std::make_unique<Impl>(shared_name));
}

}  // namespace wordwarp
