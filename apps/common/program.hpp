#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "wordwarp/context.hpp"
#include "wordwarp/options.hpp"

namespace wordwarp::cli {

/// A command throws this to replace the usual "interrupted; no file was changed" message.
class Interrupted : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Command {
 public:
  Command() = default;
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  virtual void declare(Options& flags) = 0;
  /// Fails by throwing.
  virtual void run(const Context& context) = 0;
};

struct Translation {
  std::vector<std::string> arguments;
  /// Maps the name of each of our options to the flag that the user typed for it.
  std::map<std::string, std::string> typed_flags;
};

struct CommandEntry {
  std::string name;
  std::string summary;
  /// Indented lines, with which the help starts.
  std::string examples;
  std::function<std::unique_ptr<Command>()> make;
  /// Whether all the ranks of an MPI job run the command together.
  bool joins_cluster = false;
  /// Rewrites another program's arguments as this one's.
  Translation (*translate)(std::vector<std::string>) = nullptr;
};

template <typename Concrete>
std::unique_ptr<Command> make_command() {
  return std::make_unique<Concrete>();
}

/// Takes the command's name off the arguments. If they name none, it returns the first command.
const CommandEntry& take_command(std::span<const CommandEntry> commands,
                                 std::vector<std::string>& arguments);

/// Declares the command's own flags, and those that every command has.
void declare_flags(Options& flags, Command& command, bool& quiet, Context& context);

/// All of `main`: signals, the flags that every command has, errors and the exit status.
/// The first command is the one that runs when none is named.
int run_program(const std::string& program, std::span<const CommandEntry> commands, int argc,
                char** argv) noexcept;

}  // namespace wordwarp::cli
