#include "io/filter_program.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <sstream>

#include "base/format.hpp"
#include "io/descriptor.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::io {
namespace {

constexpr std::size_t kPipeBlockBytes = std::size_t{256} << 10;

/// The program reads from a file and not a pipe, so that neither side can wait for the other.
Descriptor copy_to_file(ByteStream& input, const Context& context) {
  const std::string folder = temporary_folder(context.temp_directory);
  TemporaryFile copy = create_temporary(folder, 0600);
  if (!copy.path.empty()) unlink(copy.path.c_str());
  bool is_whole = static_cast<bool>(copy.file);
  for (std::string_view seen; is_whole && !(seen = input.peek(kPipeBlockBytes)).empty();
       input.skip(seen.size()))
    is_whole = write_all(copy.file, seen);
  if (is_whole && lseek(copy.file.get(), 0, SEEK_SET) == 0) return std::move(copy.file);
  throw OutputError(fmt::format("cannot write to {}: {}; name another folder with --temp-dir",
                                folder, base::describe_errno(errno)));
}

/// A child process, which never outlives this object.
class Child {
 public:
  Child(std::vector<std::string>& command, const Descriptor& input, const Descriptor& output) {
    std::vector<char*> words(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input.get(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output.get(), STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const int error = posix_spawn(&id_, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
      throw Error(fmt::format("cannot run {}: {}", words[0], base::describe_errno(error)));
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (id_ > 0 && kill(id_, SIGKILL) == 0) succeeds();
  }

  bool succeeds() {
    int status = 0;
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    id_ = 0;
    return status == 0;
  }

 private:
  pid_t id_ = 0;
};

}  // namespace

std::optional<std::string> find_program(const std::string& name) {
  const char* all = std::getenv("PATH");
  std::istringstream folders(all != nullptr ? all : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    // A relative folder could be the corpus's own.
    if (folder.starts_with('/') && access(folder.append("/" + name).c_str(), X_OK) == 0)
      return folder;
  }
  return std::nullopt;
}

std::shared_ptr<Spool> run_filter(std::vector<std::string> command, ByteStream input,
                                  const Context& context) {
  const Descriptor file = copy_to_file(input, context);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_unreadable(input.name(), errno);
  ByteStream output = open_descriptor(input.name(), Descriptor(ends[0]), context);
  Child child(command, file, Descriptor(ends[1]));
  auto all = std::make_shared<Spool>(32 * kPipeBlockBytes, context.temp_directory);
  for (std::string_view seen; !(seen = output.peek(kPipeBlockBytes)).empty();
       output.skip(seen.size()))
    all->append(seen);
  return child.succeeds() ? all : nullptr;
}

}  // namespace wordwarp::io
