#include "common/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "wordwarp/options.hpp"
#include "wordwarp/output_file.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {
namespace {

constexpr double kSecondsBetweenBars = 0.2;
constexpr double kSecondsBetweenLines = 15;

/// If standard error fails, there is nowhere to say so.
void write_error(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

std::string amount(double value, std::string_view unit) {
  if (unit == "bytes") return format_bytes(static_cast<std::uint64_t>(value));
  if (value < 1e5) return fmt::format("{:.0f} {}", value, unit);
  return fmt::format("{:.1f} M {}", value / 1e6, unit);
}

std::string describe(const Progress& progress, double rate, bool with_bar) {
  const auto done = static_cast<double>(progress.done);
  const std::string speed = amount(rate, progress.unit) + "/s";
  if (progress.total == 0 || rate <= 0) {
    return fmt::format("{} {}, {}", progress.phase, amount(done, progress.unit), speed);
  }
  constexpr int kBarWidth = 24;
  const double share = std::min(1.0, done / static_cast<double>(progress.total));
  const auto left = static_cast<long>((1 - share) * static_cast<double>(progress.total) / rate);
  const std::string filled(static_cast<std::size_t>(share * kBarWidth), '#');
  return fmt::format("{} {}{:.0f}%, {}, {}:{:02}:{:02} left", progress.phase,
                     with_bar ? fmt::format("[{:-<{}}] ", filled, kBarWidth) : "", 100 * share,
                     speed, left / 3600, left / 60 % 60, left % 60);
}

}  // namespace

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::size_t terminal_columns(int descriptor) {
  winsize size{};
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void print(std::string_view text) {
  OutputFile out("-");
  out.write(text);
  out.commit();
}

bool prints_to_a_person() {
  return isatty(STDOUT_FILENO) != 0 && environment("OMPI_COMM_WORLD_SIZE").empty();
}

bool is_terminal(int descriptor) {
  return isatty(descriptor) != 0 && environment("TERM") != "dumb";
}

bool wants_colour(int descriptor) {
  return is_terminal(descriptor) && environment("NO_COLOR").empty();
}

Console::Console(std::string program)
    : program_(std::move(program)),
      terminal_(is_terminal(STDERR_FILENO)),
      colour_(wants_colour(STDERR_FILENO)) {}

void Console::progress(const Progress& progress) {
  if (quiet_) return;
  const std::scoped_lock lock(mutex_);
  const double interval = terminal_ ? kSecondsBetweenBars : kSecondsBetweenLines;
  if (progress.phase != phase_ || progress.done == 0) {
    phase_ = progress.phase;
    done_at_start_ = progress.done;
    phase_time_.lap();
    next_update_ = interval;
  }
  if (progress.total > 0 && progress.done >= progress.total) {
    clear_bar();
    return;
  }
  const double seconds = phase_time_.seconds();
  if (seconds < next_update_) return;
  next_update_ = seconds + interval;
  const std::string line =
      describe(progress, static_cast<double>(progress.done - done_at_start_) / seconds, terminal_);
  write_error(terminal_ ? fmt::format("\r{:.{}}\x1B[K", line, terminal_columns(STDERR_FILENO) - 1)
                        : line + "\n");
  bar_shown_ = terminal_;
}

void Console::message(Severity severity, std::string_view text) {
  if (severity == Severity::kWarning) {
    write_line("warning", "1;33", text);
  } else if (!quiet_) {
    write_line(severity == Severity::kNote ? "note" : "", "1;36", text);
  }
}

void Console::error(std::string_view text, std::string_view excerpt) {
  write_line("error", "1;31", text);
  write_error(std::string(excerpt));
}

void Console::write_line(std::string_view label, std::string_view colour, std::string_view text) {
  const std::scoped_lock lock(mutex_);
  clear_bar();
  std::string prefix;
  if (!label.empty()) {
    prefix = colour_ ? fmt::format("{}: \x1B[{}m{}:\x1B[0m ", program_, colour, label)
                     : fmt::format("{}: {}: ", program_, label);
  }
  const auto as_typed = [this](const std::string& name, const std::string& value) {
    const auto typed = typed_flags_.find(name);
    return typed != typed_flags_.end() && value.empty() ? std::optional(typed->second)
                                                        : std::nullopt;
  };
  write_error(prefix + printable(respell(text, as_typed)) + "\n");
}

void Console::clear_bar() {
  if (std::exchange(bar_shown_, false)) write_error("\r\x1B[K");
}

}  // namespace wordwarp::cli
