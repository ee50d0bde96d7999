#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "wordwarp/error.hpp"
#include "wordwarp/text_input.hpp"

namespace wordwarp {
namespace {

class CommandSplitter {
 public:
  CommandSplitter(std::string_view text, const std::string& name) : rest_(text), name_(&name) {}

  std::vector<CommandLine> split() {
    while (!rest_.empty()) {
      const char byte = take();
      if (byte == '\n') {
        end_command();
      } else if (byte == ' ' || byte == '\t') {
        end_word();
      } else if (byte == '#' && !word_) {
        rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_of("\r\n")));
      } else {
        continue_word(byte);
      }
    }
    end_command();
    return std::move(commands_);
  }

 private:
  /// Every kind of line end is one line feed.
  char take() {
    if (rest_.starts_with("\r\n")) rest_.remove_prefix(1);
    const char byte = rest_[0] == '\r' ? '\n' : rest_[0];
    rest_.remove_prefix(1);
    line_ += byte == '\n' ? 1 : 0;
    return byte;
  }

  void append(std::string_view text) {
    if (!word_ && current_.words.empty()) current_.line = line_;
    (word_ ? *word_ : word_.emplace()) += text;
  }

  void continue_word(char byte) {
    if (std::string_view("|&;<>").find(byte) != std::string_view::npos) {
      fail(line_, fmt::format("no shell runs these lines, so {} does nothing; put it in quotes, or "
                              "name a file with --output",
                              byte));
    }
    if (byte == '\'' || byte == '"') return take_quoted(byte);
    if (byte == '\\' && !rest_.empty()) byte = take();
    if (byte != '\n') append({&byte, 1});
  }

  void take_quoted(char quote) {
    const std::size_t opened_at = line_;
    append("");
    while (!rest_.empty()) {
      char byte = take();
      if (byte == quote) return;
      if (quote == '"' && byte == '\\' && rest_.find_first_of("\"\\$`\r\n") == 0 &&
          (byte = take()) == '\n')
        continue;
      append({&byte, 1});
    }
    fail(opened_at, fmt::format("the quote {} is never closed", quote));
  }

  void end_word() {
    if (word_) current_.words.push_back(std::move(*word_));
    word_.reset();
  }

  void end_command() {
    end_word();
    if (!current_.words.empty()) commands_.push_back(std::exchange(current_, {}));
  }

  [[noreturn]] void fail(std::size_t line, std::string_view problem) const {
    throw UsageError(fmt::format("{}, line {}: {}", *name_, line, problem));
  }

  std::string_view rest_;
  const std::string* name_;
  std::size_t line_ = 1;
  std::optional<std::string> word_;
  CommandLine current_{};
  std::vector<CommandLine> commands_;
};

}  // namespace

std::vector<CommandLine> split_commands(std::string_view text, const std::string& name) {
  return CommandSplitter(text, name).split();
}

}  // namespace wordwarp
