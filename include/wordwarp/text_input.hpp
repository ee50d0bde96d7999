#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "wordwarp/context.hpp"

/// Small inputs, such as queries and settings, read as a corpus's files are.
namespace wordwarp {

/// Returns one whole file, perhaps compressed, as UTF-8. If no encoding is named, it is detected.
/// Throws `InputError` if the file is unreadable or is not text.
std::string read_text_file(const std::string& path, const Context& context = {},
                           const std::string& encoding = {});

/// Calls `take` with each line of standard input as soon as the line ends, until `take` returns
/// false or the input ends.
void read_typed_lines(const std::function<bool(std::string_view)>& take,
                      const Context& context = {});

struct CommandLine {
  /// The line on which the command starts, counted from 1.
  std::size_t line;
  std::vector<std::string> words;
};

/// Splits text into commands, one to a line, with a shell's quotes, backslashes and comments.
/// Nothing is expanded, and a shell's operators are refused. `name` names the text in error
/// messages.
std::vector<CommandLine> split_commands(std::string_view text, const std::string& name);

/// Splits text at Unicode's spaces and at control characters.
std::vector<std::string> split_at_spaces(std::string_view text);
/// Removes those same characters from both ends. The text must be valid UTF-8.
std::string_view trim(std::string_view text);

}  // namespace wordwarp
