#include "concord/query/scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/format.hpp"
#include "text/annotated/labels.hpp"
#include "text/tables/delimited.hpp"
#include "text/unicode.hpp"

namespace wordwarp::concord {
namespace {

/// CQP doubles a quote to have it in a string, while in Sketch Engine "a""b" is two tokens. It is
/// taken for a quote where two tokens would make no sense, and in single quotes always.
bool is_doubled(std::string_view before, std::string_view quote, std::string_view after) {
  if (quote == "”" || !after.starts_with(quote)) return false;
  return quote == "'" || before.empty() ||
         std::string_view("|[(").find(before.back()) != std::string_view::npos ||
         after.find_first_of("\"|])", 1) == 1;
}

}  // namespace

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
  std::string name(rest.begin(), std::ranges::find_if_not(rest, text::is_name_byte));
  if (name.ends_with('-') && rest.substr(name.size()).starts_with('>')) name.pop_back();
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
      if (is_doubled(value, quote, all.substr(at_))) continue;
      return value;
    }
    if (all[at_] != '\\' || at_ + 1 == all.size()) continue;
    if (!all.substr(++at_).starts_with(quote)) value += '\\';
  }
  fail_at(start, "this quote is never closed");
}

bool Scanner::sees_number() const {
  const std::string name = next_name();
  return name.find_first_of("0123456789") != std::string::npos &&
         name.find_first_not_of("0123456789.", name.starts_with('-') ? 1 : 0) == std::string::npos;
}

bool Scanner::sees_label() const {
  Scanner ahead = *this;
  return !ahead.take_name().empty() && ahead.sees(":") && !ahead.sees("::");
}

std::size_t Scanner::take_count(std::size_t most) {
  const std::string_view rest = query_->text.substr(offset());
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), count);
  if (error != std::errc() || count > most)
    fail(fmt::format("expected a number from 0 to {}", most));
  at_ += end - rest.data();
  return count;
}

int Scanner::take_distance() {
  const bool is_negative = !take("+") && take("-");
  return static_cast<int>(take_count()) * (is_negative ? -1 : 1);
}

void Scanner::refuse(std::size_t at, std::string_view what, std::string_view instead) const {
  QueryText{query_->text, query_->name, std::string(instead)}.fail(
      at, fmt::format("{} not supported", what));
}

}  // namespace wordwarp::concord
