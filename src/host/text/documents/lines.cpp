#include "text/documents/lines.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::text {

std::string_view take_line(std::string_view& text) {
  std::string_view line(text.begin(), std::ranges::find_if(text, is_line_end));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  if (line.starts_with(kUtf8Bom)) line.remove_prefix(kUtf8Bom.size());
  return line;
}

void split_at_tabs(std::string_view line, std::vector<std::string_view>& cells) {
  cells.clear();
  for (std::size_t at = 0; at <= line.size(); at += cells.back().size() + 1)
    cells.push_back(line.substr(at, line.find('\t', at) - at));
}

bool is_among(std::string_view name, std::string_view names) {
  if (name.empty()) return false;
  for (std::size_t at = names.find(name, 1); at != std::string_view::npos;
       at = names.find(name, at + 1)) {
    if (names[at - 1] == ' ' && names.substr(at + name.size()).starts_with(' ')) return true;
  }
  return false;
}

bool LineReader::next(std::string_view& line) {
  for (std::size_t wanted = 1;;) {
    const std::string_view seen = text_.peek(wanted);
    if (seen.empty()) return false;
    std::string_view rest = seen;
    line = take_line(rest);
    // A line that reaches the end of what is at hand may go on, if only by the LF of a CRLF.
    if (!rest.empty() || seen.size() < wanted) {
      text_.skip(seen.size() - rest.size());
      ++number_;
      return true;
    }
    wanted = 2 * seen.size();
  }
}

void LineReader::fail(std::string_view problem) const {
  throw InputError(fmt::format("{}, line {}: {}", name(), number_, problem));
}

}  // namespace wordwarp::text
