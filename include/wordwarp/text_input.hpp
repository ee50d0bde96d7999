#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "wordwarp/context.hpp"

/// Small inputs, such as queries and settings, read as a corpus's files are.
namespace wordwarp {

/// One whole file, perhaps compressed, as UTF-8. With no encoding named, it is detected.
std::string read_text_file(const std::string& path, const Context& context = {},
                           const std::string& encoding = {});

/// Gives each line of standard input as soon as it ends, until `take` returns false.
void read_typed_lines(const std::function<bool(std::string_view)>& take,
                      const Context& context = {});

struct CommandLine {
  /// Where it starts, from 1.
  std::size_t line;
  std::vector<std::string> words;
};

/// Commands, one to a line, with a shell's quotes, backslashes and comments. Nothing is expanded,
/// and a shell's operators are refused. `name` is for messages.
std::vector<CommandLine> split_commands(std::string_view text, const std::string& name);

/// Spaces are Unicode's, and controls too. For `trim` the text must be valid UTF-8.
std::vector<std::string> split_at_spaces(std::string_view text);
std::string_view trim(std::string_view text);

}  // namespace wordwarp
