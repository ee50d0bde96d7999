#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "text/unicode.hpp"
#include "triples/sparql/values/functions.hpp"
#include "triples/sparql/values/regex.hpp"

namespace wordwarp::triples {
namespace {

bool is_string(const Value& value) { return value.type == Value::Type::kString; }

/// Whether the first argument is a string in any language, and the others are plain strings.
bool is_string_and_plain(Arguments a) {
  return is_string(a[0]) && std::ranges::all_of(a.subspan(1), &Value::is_plain);
}

/// Whether SPARQL allows the second string to be looked for in the first.
bool are_compatible(Arguments a) {
  return is_string(a[0]) && is_string(a[1]) &&
         (a[1].language.empty() || a[1].language == a[0].language);
}

Value length(Arguments a) {
  if (!is_string(a[0])) return {};
  return Value::number(std::ranges::count_if(a[0].text, std::not_fn(text::is_continuation)));
}

Value substring(Arguments a) {
  if (!is_string(a[0]) || !std::ranges::all_of(a.subspan(1), &Value::is_number)) return {};
  const double first = std::floor(a[1].approximate + 0.5);
  const double past = a.size() == 3 ? first + std::floor(a[2].approximate + 0.5) : HUGE_VAL;
  std::string part;
  double place = 0;
  for (const char byte : a[0].text) {
    if (!text::is_continuation(byte)) ++place;
    if (place >= first && place < past) part += byte;
  }
  return Value::string(part, a[0].language);
}

template <std::string (*kConvert)(std::string_view)>
Value converted(Arguments a) {
  return is_string(a[0]) ? Value::string(kConvert(a[0].text), a[0].language) : Value();
}

template <bool kIsBefore>
Value beside(Arguments a) {
  if (!are_compatible(a)) return {};
  const std::size_t at = a[0].text.find(a[1].text);
  if (at == std::string::npos) return Value::string("");
  return Value::string(
      kIsBefore ? a[0].text.substr(0, at) : a[0].text.substr(at + a[1].text.size()), a[0].language);
}

Value concatenated(Arguments a) {
  Value all = Value::string("", a.empty() ? "" : a[0].language);
  for (const Value& part : a) {
    if (!is_string(part)) return {};
    check_string_size(all.text.append(part.text).size());
    if (part.language != all.language) all.language.clear();
  }
  return all;
}

Value encoded(Arguments a) {
  if (!is_string(a[0])) return {};
  std::string out;
  for (const char byte : a[0].text) {
    const bool stays = text::is_ascii_letter(byte) ||
                       std::string_view("0123456789-_.~").find(byte) != std::string_view::npos;
    out += stays ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  check_string_size(out.size());
  return Value::string(out);
}

Value language_matches(Arguments a) {
  if (!a[0].is_plain() || !a[1].is_plain()) return {};
  if (a[1].text == "*") return Value::boolean(!a[0].text.empty());
  return Value::boolean(
      text::to_lower(a[0].text + '-').starts_with(text::to_lower(a[1].text + '-')));
}

Value with_language(Arguments a) {
  static const RE2 form("[A-Za-z]+(-[A-Za-z0-9]+)*");
  if (!a[0].is_plain() || !a[1].is_plain() || !RE2::FullMatch(a[1].text, form)) return {};
  return Value::string(a[0].text, text::to_lower(a[1].text));
}

Value matches(Arguments a) {
  if (!is_string_and_plain(a)) return {};
  return Value::boolean(regex_matches(a[0].text, a[1].text, a.size() == 3 ? a[2].text : ""));
}

Value replaced(Arguments a) {
  if (!is_string_and_plain(a)) return {};
  return Value::string(
      regex_replace(a[0].text, a[1].text, a[2].text, a.size() == 4 ? a[3].text : ""),
      a[0].language);
}

Value if_compatible(Arguments a, bool truth) {
  return are_compatible(a) ? Value::boolean(truth) : Value();
}

constexpr auto kTextFunctions = std::to_array<Function>({
    {"STRLEN", 1, 1, length},
    {"SUBSTR", 2, 3, substring},
    {"UCASE", 1, 1, converted<text::to_upper>},
    {"LCASE", 1, 1, converted<text::to_lower>},
    {"STRSTARTS", 2, 2,
     [](Arguments a) { return if_compatible(a, a[0].text.starts_with(a[1].text)); }},
    {"STRENDS", 2, 2, [](Arguments a) { return if_compatible(a, a[0].text.ends_with(a[1].text)); }},
    {"CONTAINS", 2, 2,
     [](Arguments a) { return if_compatible(a, a[0].text.find(a[1].text) != std::string::npos); }},
    {"STRBEFORE", 2, 2, beside<true>},
    {"STRAFTER", 2, 2, beside<false>},
    {"CONCAT", 0, SIZE_MAX, concatenated},
    {"ENCODE_FOR_URI", 1, 1, encoded},
    {"LANGMATCHES", 2, 2, language_matches},
    {"STRLANG", 2, 2, with_language},
    {"REGEX", 2, 3, matches},
    {"REPLACE", 3, 4, replaced},
});

}  // namespace

std::span<const Function> text_functions() { return kTextFunctions; }

}  // namespace wordwarp::triples
