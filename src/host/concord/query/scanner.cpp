#include "concord/query/scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/format.hpp"
#include "concord/index_format.hpp"
#include "text/cells.hpp"
#include "text/delimited.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::concord {

void QueryText::check() const {
  if (text.size() > kMaxQueryBytes) {
    throw UsageError(fmt::format("{} has {} and the limit is {}; shorten it", name,
                                 base::count_of(text.size(), "byte"),
                                 base::format_count(kMaxQueryBytes)));
  }
  if (!text::is_utf8(text))
    throw UsageError(fmt::format("{} is not UTF-8; set the terminal to that", name));
}

void QueryText::fail(std::size_t offset, std::string_view problem) const {
  constexpr std::size_t kShownBytes = 60;
  std::size_t first = offset - std::min(offset, kShownBytes);
  while (first < offset && text::is_continuation(text[first])) ++first;
  std::string shown(text::valid_prefix(text.substr(first, offset - first + kShownBytes)));
  std::ranges::replace_if(shown, text::is_control, ' ');
  std::size_t indent = 0;
  for (std::size_t at = 0; at < offset - first;)
    indent += text::display_width(text::next_code_point(shown, at));
  const std::size_t column =
      1 + offset - std::ranges::count_if(text.substr(0, offset), text::is_continuation);
  throw QueryError(fmt::format("{}, column {}: {}; {}", name, column, problem, hint), column,
                   fmt::format("  {}\n  {:>{}}\n", text::printable(shown), '^', indent + 1));
}

std::size_t Scanner::offset() {
  return at_ = query_->text.size() - text::trim_start(query_->text.substr(at_)).size();
}

bool Scanner::take(std::string_view symbol) {
  if (!sees(symbol)) return false;
  at_ += symbol.size();
  return true;
}

void Scanner::expect(std::string_view symbol) {
  if (!take(symbol)) fail(fmt::format("expected {}", symbol));
}

std::string Scanner::take_name() {
  if (sees_string()) return {};
  const std::string_view rest = query_->text.substr(offset());
  const std::string name(rest.begin(), std::ranges::find_if_not(rest, is_name_byte));
  at_ += name.size();
  return name;
}

std::string Scanner::take_string() {
  const std::size_t start = offset();
  const std::string_view all = query_->text;
  // A word processor turns quotes into curly ones.
  const std::string_view quote = take("“") ? "”" : all.substr(at_++, 1);
  std::string value;
  for (; at_ < all.size(); value += all[at_++]) {
    if (all.substr(at_).starts_with(quote)) {
      at_ += quote.size();
      return value;
    }
    if (all[at_] != '\\' || at_ + 1 == all.size()) continue;
    if (!all.substr(++at_).starts_with(quote)) value += '\\';
  }
  fail_at(start, "this quote is never closed");
}

std::size_t Scanner::take_count() {
  const std::string_view rest = query_->text.substr(offset());
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), count);
  if (error != std::errc() || count > kMaxMatchTokens)
    fail(fmt::format("expected a number from 0 to {}", kMaxMatchTokens));
  at_ += end - rest.data();
  return count;
}

}  // namespace wordwarp::concord
