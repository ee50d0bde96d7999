#include "wordwarp/text_input.hpp"

#include <fmt/core.h>

#include <limits>

#include "io/byte_stream.hpp"
#include "text/encoding/decode.hpp"
#include "text/tables/delimited.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp {

std::string read_text_file(const std::string& path, const Context& context,
                           const std::string& encoding) {
  text::ReadingLog log(context);
  std::string whole(text::open_text_file(path, encoding, log).peek(SIZE_MAX));
  log.tell_user();
  return whole;
}

void read_typed_lines(const std::function<bool(std::string_view)>& take, const Context& context) {
  io::ByteStream input = io::open_file("-", context);
  while (true) {
    std::string line;
    char byte = 0;
    while (!input.peek(1).empty() && input.read({&byte, 1}) == 1 && !text::is_line_end(byte))
      line += byte;
    const bool is_last = !text::is_line_end(byte);
    if ((is_last && line.empty()) || !take(line) || is_last) return;
  }
}

std::vector<std::string> split_at_spaces(std::string_view text) {
  std::vector<std::string> words(1);
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const int code = text::next_checked(text, at);
    if (code < 0 || !text::is_separator(static_cast<char32_t>(code))) {
      words.back() += text.substr(start, at - start);
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

std::string_view trim(std::string_view text) { return text::trim_end(text::trim_start(text)); }

}  // namespace wordwarp
