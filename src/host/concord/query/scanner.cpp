#include "concord/query/scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/format.hpp"
#include "text/annotated/labels.hpp"
#include "text/tables/delimited.hpp"
#include "text/unicode.hpp"

namespace wordwarp::concord {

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
  const std::string name(rest.begin(), std::ranges::find_if_not(rest, text::is_name_byte));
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
