#include "common/program.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <new>
#include <vector>

#include "common/command_line.hpp"
#include "common/console.hpp"
#include "wordwarp/cluster.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/machine.hpp"

namespace wordwarp::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

std::atomic<int> stop_signal = 0;

void set_handler(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  sigaction(signal, &action, nullptr);
}

void handle_signals() {
  set_handler(SIGPIPE, SIG_DFL);  // A closed pipe ends the run quietly.
  set_handler(SIGXFSZ, SIG_IGN);  // A file-size limit is then a failed write.
  for (const int signal : {SIGINT, SIGTERM}) {
    set_handler(signal, [](int received) { stop_signal = received; });
  }
}

/// If a standard descriptor is closed, the next file to be opened would take its number and its
/// output. /dev/null fills the gap, opened in the wrong direction so that using it still fails.
bool occupy_closed_descriptors() {
  return std::ranges::all_of(std::array{STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}, [](int fd) {
    return fcntl(fd, F_GETFD) >= 0 ||
           open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) == fd;
  });
}

std::string introduction(const std::string& program, std::span<const CommandEntry> commands,
                         const CommandEntry& chosen) {
  std::string text = fmt::format("Examples:\n{}\n{}.\n", chosen.examples, chosen.summary);
  if (&chosen != commands.data()) return text;
  text += fmt::format("\nOther commands (`{} COMMAND --help`):\n", program);
  for (const CommandEntry& other : commands.subspan(1)) {
    text += fmt::format("  {:<13} {}\n", other.name, other.summary);
  }
  return text;
}

/// The words of the line that bash is completing, up to the cursor. The last may be empty.
std::vector<std::string> words_being_typed() {
  const char* line = std::getenv("COMP_LINE");
  const char* point = std::getenv("COMP_POINT");
  std::string_view typed = line != nullptr ? line : "";
  if (point != nullptr) typed = typed.substr(0, std::strtoul(point, nullptr, 10));
  std::vector<std::string> words{""};
  for (const char letter : typed) {
    if (letter != ' ') words.back() += letter;
    if (letter == ' ' && !words.back().empty()) words.emplace_back();
  }
  return words;
}

/// Returns the choices of the flag `before` if it has any, or else all flags if one is being typed.
std::vector<std::string> candidates_in(const Options& flags, const std::string& before,
                                       const std::string& typed) {
  const Option* last = before.starts_with("--") ? flags.find(before.substr(2)) : nullptr;
  if (last != nullptr && !last->choices.empty()) return last->choices;
  if (!typed.starts_with('-')) return {};
  std::vector<std::string> names{"--help", "--version", "--config"};
  for (const Option& option : flags.all()) {
    if (option.flags.starts_with('-')) names.push_back("--" + option.name);
  }
  return names;
}

/// Answers bash's `complete -C`. Where it prints nothing, bash offers files.
void complete(std::span<const CommandEntry> commands) {
  const std::vector<std::string> words = words_being_typed();
  if (words.size() < 2) return;
  std::vector<std::string> candidates;
  if (words.size() == 2 && !words.back().starts_with('-')) {
    for (const CommandEntry& entry : commands) candidates.push_back(entry.name);
  } else {
    const auto named = std::ranges::find(commands, words[1], &CommandEntry::name);
    const CommandEntry& entry = named != commands.end() ? *named : commands.front();
    const std::unique_ptr<Command> command = entry.make();
    Context context;
    bool quiet = false;
    Options flags;
    declare_flags(flags, *command, quiet, context);
    candidates = candidates_in(flags, words[words.size() - 2], words.back());
  }
  for (const std::string& candidate : candidates) {
    if (candidate.starts_with(words.back())) print(candidate + "\n");
  }
}

void run_command(const std::string& program, std::span<const CommandEntry> commands,
                 std::vector<std::string> arguments, Console& console,
                 std::unique_ptr<Cluster>& cluster) {
  if (!arguments.empty() && arguments.front() == "--complete") return complete(commands);
  const CommandEntry& entry = take_command(commands, arguments);
  const std::unique_ptr<Command> command = entry.make();
  Context context{
      .on_progress = [&](const Progress& progress) { console.progress(progress); },
      .on_message = [&](Severity level, std::string_view text) { console.message(level, text); },
      .is_cancelled = [] { return stop_signal != 0; }};
  if (entry.joins_cluster) cluster = Cluster::join(context.on_message);
  if (entry.translate != nullptr) {
    Translation translation = entry.translate(std::move(arguments));
    arguments = std::move(translation.arguments);
    console.name_flags_as(std::move(translation.typed_flags));
  }
  bool quiet = false;

  Options flags;
  declare_flags(flags, *command, quiet, context);
  if (parse_command_line(program, entry.name, introduction(program, commands, entry), arguments,
                         flags)) {
    if (quiet) console.be_quiet();
    if (cluster) context = cluster->share(context);
    command->run(context);
  }
  if (cluster) cluster->leave();
}

struct Failure {
  int status;
  std::string message;
  std::string excerpt;
};

/// Describes the current exception, so it must be called from a catch block.
Failure describe_failure() {
  try {
    throw;
  } catch (const QueryError& error) {
    return {kBadUsage, error.what(), error.excerpt()};
  } catch (const UsageError& error) {
    return {kBadUsage, error.what()};
  } catch (const std::bad_alloc&) {
    return {kFailure, "out of memory; free some, or raise the process's limit"};
  } catch (const Interrupted& error) {
    return {kFailure, error.what()};
  } catch (const std::exception& error) {
    // Ctrl-C also kills the other end of a pipe, and the resulting error would hide the cause.
    return {kFailure, stop_signal == 0 ? error.what() : "interrupted; no file was changed"};
  }
}

}  // namespace

const CommandEntry& take_command(std::span<const CommandEntry> commands,
                                 std::vector<std::string>& arguments) {
  if (arguments.empty() || arguments.front().starts_with('-')) return commands.front();
  const auto named = std::ranges::find(commands, arguments.front(), &CommandEntry::name);
  if (named == commands.end()) {
    std::vector<std::string> names(commands.size());
    std::ranges::transform(commands, names.begin(), &CommandEntry::name);
    throw UsageError(
        fmt::format("\"{}\" is not one of the commands {}; a text is named with --corpus",
                    arguments.front(), fmt::join(names, ", ")));
  }
  arguments.erase(arguments.begin());
  return *named;
}

void declare_flags(Options& flags, Command& command, bool& quiet, Context& context) {
  flags.toggle("-q,--quiet", quiet, "Show only warnings and errors");
  flags
      .integer("--threads", context.threads, 1, kMaxThreads,
               "CPU threads [all that the process may use]")
      .get = [&context] { return std::uint64_t{thread_count(context)}; };
  flags
      .custom("--simd", "NAME", use_simd_target,
              "Instruction set: avx512bf16, avx512, avx2, sse4, neon or portable [the best]")
      .get = simd_target;
  flags.text("--temp-dir", "DIR", context.temp_directory,
             "Folder for large temporary data [$TMPDIR, else /var/tmp]");
  command.declare(flags);
}

int run_program(const std::string& program, std::span<const CommandEntry> commands, int argc,
                char** argv) noexcept {
  if (!occupy_closed_descriptors()) return kFailure;
  Console console(program);
  handle_signals();
  std::unique_ptr<Cluster> cluster;
  int status = 0;
  try {
    run_command(program, commands, {argv + 1, argv + argc}, console, cluster);
  } catch (const std::exception&) {
    const Failure failure = describe_failure();
    status = failure.status;
    console.error(cluster ? cluster->fail(failure.message) : failure.message, failure.excerpt);
    if (cluster) cluster->abort(status);
  }
  if (stop_signal == 0) return status;
  // Ending by the signal tells a shell loop or a scheduler to stop too.
  set_handler(stop_signal, SIG_DFL);
  static_cast<void>(std::raise(stop_signal));
  return kFailure;
}

}  // namespace wordwarp::cli
