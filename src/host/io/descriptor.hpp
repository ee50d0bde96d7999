#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace wordwarp::io {

/// Owns a file descriptor. It never keeps the numbers 0, 1 or 2, which the system hands out when
/// the program has closed its standard streams, since that program's messages would then go into
/// the file.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int descriptor);
  Descriptor(Descriptor&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return descriptor_; }
  explicit operator bool() const { return descriptor_ >= 0; }

 private:
  int descriptor_ = -1;
};

/// Writes every byte, or returns false with errno set.
bool write_all(const Descriptor& file, std::string_view bytes);

/// Whether an errno value means a full disk, a quota or a file-size limit.
bool means_disk_full(int error);

/// A new file in `folder`, open for reading and writing. Where the file system allows, it has no
/// name, so that not even SIGKILL leaves it behind. On failure `file` is empty and errno is set.
struct TemporaryFile {
  Descriptor file;
  std::string path;  ///< Empty if it has no name.
};
TemporaryFile create_temporary(const std::string& folder, unsigned mode);

/// `chosen`, else $TMPDIR, else /var/tmp, which unlike /tmp is seldom held in RAM.
std::string temporary_folder(std::string chosen);

/// The folder `wordwarp` in $XDG_CACHE_HOME, or else in ~/.cache. It is empty if there is no home.
std::string cache_home();

/// The same in $XDG_DATA_HOME, or else in ~/.local/share.
std::string data_home();

/// A hidden name in `folder` that is very unlikely to be taken.
std::string temporary_name(const std::string& folder);

}  // namespace wordwarp::io
