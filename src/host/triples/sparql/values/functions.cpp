#include "triples/sparql/values/functions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "text/unicode.hpp"
#include "triples/iri.hpp"
#include "triples/terms.hpp"

namespace wordwarp::triples {
namespace {

using Type = Value::Type;

template <bool (*kHolds)(std::partial_ordering)>
Value compared(Arguments a) {
  const auto ordering = compare(a[0], a[1]);
  return ordering ? Value::boolean(kHolds(*ordering)) : Value();
}

template <char kOperation>
Value calculated(Arguments a) {
  return calculate(kOperation, a[0], a[1]);
}

Value opposite(std::optional<bool> truth) { return truth ? Value::boolean(!*truth) : Value(); }

Value negative(const Value& number) { return calculate('*', number, Value::number(-1)); }

Value floor_of(const Value& number) {
  if (!number.is_number()) return {};
  return number.is_exact() ? Value::number(number.exact.floor(), number.type)
                           : Value::floating(std::floor(number.approximate), number.type);
}

/// Halves go up.
Value rounded(Arguments a) {
  const Value whole = floor_of(a[0]);
  if (!whole) return {};
  const bool goes_up = a[0].is_exact() ? (a[0].exact + -whole.exact) * 2 >= 1
                                       : a[0].approximate - whole.approximate >= 0.5;
  return calculate('+', whole, Value::number(goes_up ? 1 : 0));
}

Value absolute(Arguments a) {
  return calculate('*', a[0], Value::number(std::signbit(a[0].approximate) ? -1 : 1));
}

/// The parser adds the query's base as the second argument.
Value iri_of(Arguments a) {
  if (a[0].type != Type::kIri && !a[0].is_plain()) return {};
  if (a[0].text.find_first_of(" \t\r\n<>\"{}|^`\\") != std::string::npos) return {};
  return Value::iri(absolute_iri(a[0].text, a[1].text));
}

template <auto kField>
Value field_of(Arguments a) {
  const std::optional<Moment> moment = a[0].moment();
  if (!moment) return {};
  const auto field = (*moment).*kField;
  return Value::number(field,
                       std::is_integral_v<decltype(field)> ? Type::kInteger : Type::kDecimal);
}

Value zone_as_text(Arguments a) {
  const std::optional<Moment> moment = a[0].moment();
  if (!moment) return {};
  if (!moment->zone_minutes) return Value::string("");
  return Value::string(a[0].text.ends_with('Z') ? "Z" : a[0].text.substr(a[0].text.size() - 6));
}

Value zone_as_duration(Arguments a) {
  const std::optional<int> zone = a[0].moment().value_or(Moment()).zone_minutes;
  if (!zone) return {};
  std::string text = *zone < 0 ? "-PT" : "PT";
  if (*zone / 60 != 0) text += fmt::format("{}H", std::abs(*zone) / 60);
  if (*zone % 60 != 0) text += fmt::format("{}M", std::abs(*zone) % 60);
  return Value::typed(*zone == 0 ? "PT0S" : text, fmt::format("{}dayTimeDuration", kXsd));
}

constexpr auto kFunctions = std::to_array<Function>({
    {"=", 2, 2, [](Arguments a) { return Value::boolean(equals(a[0], a[1])); }},
    {"!=", 2, 2, [](Arguments a) { return opposite(equals(a[0], a[1])); }},
    {"<", 2, 2, compared<std::is_lt>},
    {">", 2, 2, compared<std::is_gt>},
    {"<=", 2, 2, compared<std::is_lteq>},
    {">=", 2, 2, compared<std::is_gteq>},
    {"!", 1, 1, [](Arguments a) { return opposite(a[0].truth()); }},
    {"+", 2, 2, calculated<'+'>},
    {"-", 2, 2, calculated<'-'>},
    {"*", 2, 2, calculated<'*'>},
    {"/", 2, 2, calculated<'/'>},
    {"ABS", 1, 1, absolute},
    {"ROUND", 1, 1, rounded},
    {"FLOOR", 1, 1, [](Arguments a) { return floor_of(a[0]); }},
    {"CEIL", 1, 1, [](Arguments a) { return negative(floor_of(negative(a[0]))); }},
    {"SAMETERM", 2, 2, [](Arguments a) { return Value::boolean(is_same_term(a[0], a[1])); }},
    {"ISIRI", 1, 1, [](Arguments a) { return Value::boolean(a[0].type == Type::kIri); }},
    {"ISURI", 1, 1, [](Arguments a) { return Value::boolean(a[0].type == Type::kIri); }},
    {"ISBLANK", 1, 1, [](Arguments a) { return Value::boolean(a[0].type == Type::kBlank); }},
    {"ISLITERAL", 1, 1, [](Arguments a) { return Value::boolean(a[0].is_literal()); }},
    {"ISNUMERIC", 1, 1, [](Arguments a) { return Value::boolean(a[0].is_number()); }},
    {"IRI", 1, 1, iri_of},
    {"URI", 1, 1, iri_of},
    {"STR", 1, 1,
     [](Arguments a) { return a[0].type == Type::kBlank ? Value() : Value::string(a[0].text); }},
    {"LANG", 1, 1,
     [](Arguments a) { return a[0].is_literal() ? Value::string(a[0].language) : Value(); }},
    {"DATATYPE", 1, 1,
     [](Arguments a) { return a[0].is_literal() ? Value::iri(datatype_iri(a[0])) : Value(); }},
    {"STRDT", 2, 2,
     [](Arguments a) {
       return a[0].is_plain() && a[1].type == Type::kIri ? Value::typed(a[0].text, a[1].text)
                                                         : Value();
     }},
    {"YEAR", 1, 1, field_of<&Moment::year>},
    {"MONTH", 1, 1, field_of<&Moment::month>},
    {"DAY", 1, 1, field_of<&Moment::day>},
    {"HOURS", 1, 1, field_of<&Moment::hours>},
    {"MINUTES", 1, 1, field_of<&Moment::minutes>},
    {"SECONDS", 1, 1, field_of<&Moment::seconds>},
    {"TZ", 1, 1, zone_as_text},
    {"TIMEZONE", 1, 1, zone_as_duration},
    {"xsd:string", 1, 1, [](Arguments a) { return cast(a[0], "string"); }},
    {"xsd:integer", 1, 1, [](Arguments a) { return cast(a[0], "integer"); }},
    {"xsd:decimal", 1, 1, [](Arguments a) { return cast(a[0], "decimal"); }},
    {"xsd:float", 1, 1, [](Arguments a) { return cast(a[0], "float"); }},
    {"xsd:double", 1, 1, [](Arguments a) { return cast(a[0], "double"); }},
    {"xsd:boolean", 1, 1, [](Arguments a) { return cast(a[0], "boolean"); }},
    {"xsd:dateTime", 1, 1, [](Arguments a) { return cast(a[0], "dateTime"); }},
    {"xsd:date", 1, 1, [](Arguments a) { return cast(a[0], "date"); }},
});

}  // namespace

const Function* find_function(std::string_view name) {
  for (const auto table : {std::span<const Function>(kFunctions), text_functions()}) {
    const auto found = std::ranges::find(table, name, &Function::name);
    if (found != table.end()) return &*found;
  }
  return nullptr;
}

}  // namespace wordwarp::triples
