// Preloaded into a program, it makes call number FAILING_CALL of those that change a file fail as
// on a full disk, or with FAILING_KILLS ends the process there.

#include <dlfcn.h>
#include <sys/types.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>

namespace {

std::atomic<long> calls = 0;

template <typename Result, typename... Arguments>
Result fail_or_call(const char* name, bool counts, Arguments... arguments) {
  static_assert(sizeof(off_t) == 8, "or the calls would be named pwrite64 and the like");
  const char* chosen = std::getenv("FAILING_CALL");
  if (counts && chosen != nullptr && ++calls == std::strtol(chosen, nullptr, 10)) {
    if (std::getenv("FAILING_KILLS") != nullptr) static_cast<void>(std::raise(SIGKILL));
    errno = ENOSPC;
    return -1;
  }
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

extern "C" {

ssize_t write(int file, const void* bytes, size_t size) {
  return fail_or_call<ssize_t>("write", file > 2, file, bytes, size);
}
ssize_t pwrite(int file, const void* bytes, size_t size, off_t at) {
  return fail_or_call<ssize_t>("pwrite", true, file, bytes, size, at);
}
int fsync(int file) { return fail_or_call<int>("fsync", true, file); }
int ftruncate(int file, off_t size) noexcept {
  return fail_or_call<int>("ftruncate", true, file, size);
}
int linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) noexcept {
  return fail_or_call<int>("linkat", true, from_folder, from, to_folder, to, flags);
}
int rename(const char* from, const char* to) noexcept {
  return fail_or_call<int>("rename", true, from, to);
}
}
