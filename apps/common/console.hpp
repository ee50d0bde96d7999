#pragma once

#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "wordwarp/context.hpp"
#include "wordwarp/stopwatch.hpp"

namespace wordwarp::cli {

/// Writes a result to standard output, and throws if that fails.
void print(std::string_view text);

/// Returns an environment variable, or "" if it is not set.
std::string environment(const char* name);

/// Whether a descriptor is a terminal that understands escape codes.
bool is_terminal(int descriptor);
/// Whether standard output is a terminal. It is false under mpirun, which gives each rank a
/// terminal even when the job's output is redirected.
bool prints_to_a_person();
bool wants_colour(int descriptor);
std::size_t terminal_columns(int descriptor);

/// Writes progress and messages to standard error. Only a terminal gets a progress bar.
class Console {
 public:
  explicit Console(std::string program);

  /// Leaves only warnings and errors.
  void be_quiet() { quiet_ = true; }

  /// Makes messages name flags as the user typed them. The keys are our options' names.
  void name_flags_as(std::map<std::string, std::string> flags) { typed_flags_ = std::move(flags); }

  void progress(const Progress& progress);
  void message(Severity severity, std::string_view text);
  /// `excerpt` is printed below the message, on lines of its own.
  void error(std::string_view text, std::string_view excerpt = {});

 private:
  void write_line(std::string_view label, std::string_view colour, std::string_view text);
  void clear_bar();

  std::mutex mutex_;
  std::string program_;
  std::map<std::string, std::string> typed_flags_;
  bool terminal_;
  bool colour_;
  bool quiet_ = false;
  bool bar_shown_ = false;
  std::string phase_;
  std::uint64_t done_at_start_ = 0;
  Stopwatch phase_time_;
  double next_update_ = 0;
};

}  // namespace wordwarp::cli
