#include "text/tables/delimited.hpp"

#include "text/unicode.hpp"

namespace wordwarp::text {

bool DelimitedReader::next(Row& row) {
  if (at_ >= text_.size()) return false;
  row.line = line_;
  row.cells.clear();
  has_open_quote_ = false;
  do {
    std::string& cell = row.cells.emplace_back();
    if (!take_quoted(cell)) {
      const std::size_t begin = at_;
      while (!ends_cell(at_)) ++at_;
      cell = text_.substr(begin, at_ - begin);
    }
  } while (at_ < text_.size() && text_[at_++] == delimiter_);
  if (text_.substr(at_ - 1).starts_with("\r\n")) ++at_;
  ++line_;
  return true;
}

bool DelimitedReader::ends_cell(std::size_t at) const {
  return at == text_.size() || text_[at] == delimiter_ || is_line_end(text_[at]);
}

bool DelimitedReader::take_quoted(std::string& cell) {
  if (quotes_ == Quotes::kAreText) return false;
  const std::size_t quote = text_.find_first_not_of(' ', at_);
  if (quote == std::string_view::npos || text_[quote] != '"') return false;
  std::size_t lines = 0;
  for (std::size_t at = quote + 1; at < text_.size(); ++at) {
    if (text_[at] == '"') {
      if (ends_cell(++at)) {
        at_ = at;
        line_ += lines;
        return true;
      }
      if (text_[at] != '"') return false;
    }
    if (is_line_end(text_[at]) && quotes_ == Quotes::kWithinLine) return false;
    lines += is_line_end(text_[at]) && !text_.substr(at).starts_with("\r\n") ? 1 : 0;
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
