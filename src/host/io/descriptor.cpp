#include "io/descriptor.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <random>

namespace wordwarp::io {

Descriptor::Descriptor(int descriptor) : descriptor_(descriptor) {
  if (descriptor < 0 || descriptor > STDERR_FILENO) return;
  descriptor_ = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  const int error = errno;
  close(descriptor);
  errno = error;
}

Descriptor::~Descriptor() {
  if (descriptor_ >= 0) close(descriptor_);
}

bool write_all(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file.get(), bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {  // A parent may hand over a pipe that does not block.
      pollfd writable{file.get(), POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

bool means_disk_full(int error) { return error == ENOSPC || error == EDQUOT || error == EFBIG; }

std::string temporary_folder(std::string chosen) {
  if (!chosen.empty()) return chosen;
  const char* usual = std::getenv("TMPDIR");
  if (usual != nullptr && *usual != '\0') return usual;
  return access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

namespace {

std::string own_folder(const char* variable, const std::string& under_home) {
  const char* chosen = std::getenv(variable);
  if (chosen != nullptr && *chosen != '\0') return std::string(chosen) + "/wordwarp";
  const char* home = std::getenv("HOME");
  return home != nullptr ? home + under_home + "/wordwarp" : "";
}

}  // namespace

std::string cache_home() { return own_folder("XDG_CACHE_HOME", "/.cache"); }
std::string data_home() { return own_folder("XDG_DATA_HOME", "/.local/share"); }

std::string temporary_name(const std::string& folder) {
  std::random_device entropy;
  return fmt::format("{}/.wordwarp-{:08x}{:08x}.tmp", folder, entropy(), entropy());
}

TemporaryFile create_temporary(const std::string& folder, unsigned mode) {
  // A nameless file can be given a name only through /proc.
  if (access("/proc/self/fd", X_OK) == 0) {
    Descriptor nameless(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode));
    if (nameless) return {std::move(nameless), {}};
  }
  std::string path = temporary_name(folder);
  Descriptor named(open(path.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode));
  if (!named) path.clear();
  return {std::move(named), std::move(path)};
}

}  // namespace wordwarp::io
