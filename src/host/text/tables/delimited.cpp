#include "text/tables/delimited.hpp"

#include <algorithm>

#include "text/unicode.hpp"

namespace wordwarp::text {

bool DelimitedReader::next(Row& row) {
  if (at_ >= text_.size()) return false;
  row.line = line_;
  row.cells.clear();
  has_open_quote_ = false;
  if (text_.substr(at_).starts_with(kUtf8Bom)) at_ += kUtf8Bom.size();
  skip_spaces();
  for (bool goes_on = true; goes_on;) {
    std::string& cell = row.cells.emplace_back();
    if (!take_quoted(cell)) {
      const std::size_t begin = at_;
      while (!ends_cell(at_)) ++at_;
      cell = text_.substr(begin, at_ - begin);
    }
    goes_on = delimiter_at(at_) > 0;
    at_ += delimiter_at(at_);
    skip_spaces();
    if (delimiter_ == ' ' && ends_cell(at_)) goes_on = false;
  }
  at_ = std::min(text_.size(), at_ + (text_.substr(at_).starts_with("\r\n") ? 2 : 1));
  ++line_;
  return true;
}

std::size_t DelimitedReader::delimiter_at(std::size_t at) const {
  if (at == text_.size() || is_line_end(text_[at])) return 0;
  if (delimiter_ != ' ') return text_[at] == delimiter_ ? 1 : 0;
  std::size_t end = at;
  const int code = next_checked(text_, end);
  return code >= 0 && is_separator(code) ? end - at : 0;
}

void DelimitedReader::skip_spaces() {
  while (delimiter_ == ' ' && delimiter_at(at_) > 0) at_ += delimiter_at(at_);
}

bool DelimitedReader::ends_cell(std::size_t at) const {
  return at == text_.size() || is_line_end(text_[at]) || delimiter_at(at) > 0;
}

bool DelimitedReader::take_quoted(std::string& cell) {
  if (quotes_ == Quotes::kAreText) return false;
  const std::size_t quote = text_.find_first_not_of(' ', at_);
  if (quote == std::string_view::npos || text_[quote] != '"') return false;
  const std::size_t next = std::min(text_.find('"', quote + 1), text_.size());
  const bool may_be_escaped = text_[next - 1] == '\\';
  // Only R puts spaces between quoted cells, and it escapes with a backslash.
  const Quotes reach = delimiter_ == ' ' ? quotes_ : Quotes::kWithinLine;
  return (may_be_escaped && take_quoted(quote, '\\', reach, cell)) ||
         take_quoted(quote, '"', quotes_, cell) ||
         (may_be_escaped && take_quoted(quote, '\\', quotes_, cell));
}

bool DelimitedReader::take_quoted(std::size_t quote, char escape, Quotes reach, std::string& cell) {
  cell.clear();
  std::size_t lines = 0;
  for (std::size_t at = quote + 1; at < text_.size(); ++at) {
    if (text_[at] == escape && text_.substr(at + 1).starts_with('"')) {
      ++at;
    } else if (text_[at] == '"') {
      if (!ends_cell(++at)) return false;
      at_ = at;
      line_ += lines;
      return true;
    } else if (is_line_end(text_[at])) {
      if (reach == Quotes::kWithinLine) return false;
      lines += text_.substr(at).starts_with("\r\n") ? 0 : 1;
    }
    cell += text_[at];
  }
  has_open_quote_ = true;
  return false;
}

std::string_view trim_start(std::string_view text) {
  for (std::size_t at = 0; !text.empty() && is_separator(next_code_point(text, at)); at = 0) {
    text.remove_prefix(at);
  }
  return text;
}

std::string_view trim_end(std::string_view text) {
  for (std::size_t at = text.size(); at > 0 && is_separator(previous_code_point(text, at));) {
    text.remove_suffix(text.size() - at);
  }
  return text;
}

}  // namespace wordwarp::text
