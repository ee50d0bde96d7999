#include "io/update_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <chrono>
#include <filesystem>
#include <thread>

#include "base/context.hpp"

namespace wordwarp::io {

Descriptor lock_for_update(const std::string& path, const Context& context) {
  for (bool has_told = false;; std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    base::throw_if_cancelled(context);
    // NFS locks only what is open for writing. A file that is yet to be made has only its folder.
    Descriptor lock(open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
    const bool is_new = !lock && errno == ENOENT;
    if (is_new) {
      const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
      lock = Descriptor(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
    }
    if (lock && flock(lock.get(), LOCK_EX | LOCK_NB) == 0) {
      struct stat held{};
      struct stat now{};
      const bool exists = stat(path.c_str(), &now) == 0;
      if (is_new ? !exists : fstat(lock.get(), &held) == 0 && held.st_ino == now.st_ino)
        return lock;
    } else if (!lock || errno != EWOULDBLOCK) {
      return {};
    } else if (!std::exchange(has_told, true)) {
      tell(context, Severity::kNote, "waiting for another process, before writing " + path);
    }
  }
}

}  // namespace wordwarp::io
