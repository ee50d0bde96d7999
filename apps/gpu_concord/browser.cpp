#include "gpu_concord/browser.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "common/console.hpp"

namespace wordwarp::cli {
namespace {

/// Returns "" if there is no desktop, where xdg-open would start a text browser in our terminal.
std::string opener() {
  if (!environment("BROWSER").empty()) return environment("BROWSER");
  if (!environment("WSL_DISTRO_NAME").empty()) return "explorer.exe";
  return (environment("DISPLAY") + environment("WAYLAND_DISPLAY")).empty() ? "" : "xdg-open";
}

}  // namespace

bool open_in_browser(std::string address) {
  std::string program = opener();
  if (program.empty()) return false;
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&files, standard, "/dev/null", O_RDWR, 0);
  // The browser must neither hold our port nor end with our Ctrl-C.
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  posix_spawnattr_t apart;
  posix_spawnattr_init(&apart);
  posix_spawnattr_setflags(&apart, POSIX_SPAWN_SETSID);
  const std::array<char*, 3> words{program.data(), address.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &files, &apart, words.data(), environ);
  posix_spawnattr_destroy(&apart);
  posix_spawn_file_actions_destroy(&files);
  if (error == 0) std::thread([child] { waitpid(child, nullptr, 0); }).detach();
  return error == 0;
}

}  // namespace wordwarp::cli
