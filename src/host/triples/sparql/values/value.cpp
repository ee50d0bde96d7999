#include "triples/sparql/values/value.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "text/documents/lines.hpp"
#include "text/tables/delimited.hpp"
#include "triples/terms.hpp"

namespace wordwarp::triples {
namespace {

using Type = Value::Type;

constexpr std::string_view kIntegers =
    " integer int long short byte nonNegativeInteger positiveInteger nonPositiveInteger "
    "negativeInteger unsignedLong unsignedInt unsignedShort unsignedByte ";

/// Empty unless the datatype is one of XML Schema's.
std::string_view xsd_name(const Value& value) {
  return value.datatype.starts_with('^') ? std::string_view(value.datatype).substr(1) : "";
}

Type type_named(std::string_view name) {
  if (name.empty()) return Type::kOther;
  if (text::is_among(name, kIntegers)) return Type::kInteger;
  if (name == "decimal") return Type::kDecimal;
  if (name == "double") return Type::kDouble;
  if (name == "float") return Type::kFloat;
  if (name == "boolean") return Type::kBoolean;
  return text::is_among(name, " dateTime date gYearMonth gYear ") ? Type::kMoment : Type::kOther;
}

std::optional<double> parse_double(std::string_view text) {
  static const RE2 form(R"([+-]?((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|INF)|NaN)");
  if (!RE2::FullMatch({text.data(), text.size()}, form)) return std::nullopt;
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc())
    return number;
  // It is too small or too large for a double.
  const bool is_small = text.find('-', 1) != std::string_view::npos ||
                        (text.find_first_of("eE") == std::string_view::npos &&
                         text.find('.') < text.find_first_of("123456789"));
  return std::copysign(is_small ? 0 : std::numeric_limits<double>::infinity(),
                       text.starts_with('-') ? -1.0 : 1.0);
}

double rounded_to(Type type, double number) {
  return type == Type::kFloat ? static_cast<float>(number) : number;
}

/// Fills in the number that the text stands for. False if its type does not allow the text.
bool read_text(Value& value) {
  if (value.type == Type::kBoolean) {
    value.exact = value.text == "true" || value.text == "1" ? 1 : 0;
    return value.exact != 0 || value.text == "false" || value.text == "0";
  }
  if (value.type == Type::kMoment) {
    const std::optional<Moment> moment = value.moment();
    if (moment) value.exact = moment->seconds_in_utc();
    return moment.has_value();
  }
  if (!value.is_number()) return true;
  if (!value.is_exact()) {
    const std::optional<double> number = parse_double(value.text);
    value.approximate = rounded_to(value.type, number.value_or(0));
    return number.has_value();
  }
  const std::optional<Decimal> number = Decimal::parse(value.text);
  value.exact = number.value_or(0);
  value.approximate = value.exact.to_double();
  return number && (value.type == Type::kDecimal || value.text.find('.') == std::string::npos);
}

Value of_xsd(std::string text, std::string_view name) {
  if (name == "string") return Value::string(std::move(text));
  Value value{type_named(name), std::move(text), {}, std::string("^").append(name)};
  if (!read_text(value)) value.type = Type::kOther;
  return value;
}

/// An exact number and a floating one tie if they are spelled alike in decimals.
std::weak_ordering order_numbers(const Value& a, const Value& b) {
  if (a.approximate < b.approximate) return std::weak_ordering::less;
  if (a.approximate > b.approximate) return std::weak_ordering::greater;
  if (a.approximate != b.approximate)
    return std::isnan(b.approximate) <=> std::isnan(a.approximate);
  const auto exact = [](const Value& number) {
    return number.is_exact() ? number.exact : Decimal::from(number.approximate).value_or(0);
  };
  return exact(a) <=> exact(b);
}

Value cast_number(const Value& value, Type type) {
  const bool is_exact = value.is_exact() || value.type == Type::kBoolean;
  if (type == Type::kBoolean) return Value::boolean(value.truth());
  if (type == Type::kFloat || type == Type::kDouble)
    return Value::floating(is_exact ? value.exact.to_double() : value.approximate, type);
  const std::optional<Decimal> exact =
      is_exact ? value.exact : Decimal::parse(Value::floating(value.approximate, value.type).text);
  const std::optional<Decimal> number = exact ? exact : Decimal::from(value.approximate);
  if (!number || type == Type::kMoment) return {};
  if (type == Type::kDecimal) return Value::number(*number, type);
  return Value::number(*number < 0 ? -(-*number).floor() : number->floor());
}

Value cast_moment(const Value& value, std::string_view datatype) {
  if (xsd_name(value) == datatype) return value;
  static const RE2 form(R"((-?\d+-\d\d-\d\d)(?:T[\d:.]+)?(.*))");
  std::string day;
  std::string zone;
  if (!RE2::FullMatch(value.text, form, &day, &zone)) return {};
  return cast(Value::string(day + (datatype == "dateTime" ? "T00:00:00" : "") + zone), datatype);
}

}  // namespace

Value Value::of(std::string_view term) {
  TermParts parts = split_term(term);
  if (parts.kind != TermKind::kLiteral)
    return {parts.kind == TermKind::kIri ? Type::kIri : Type::kBlank, std::move(parts.value)};
  return parts.datatype.empty() ? string(std::move(parts.value), std::string(parts.language))
                                : typed(std::move(parts.value), parts.datatype);
}

Value Value::typed(std::string text, std::string_view datatype) {
  if (datatype.starts_with(kXsd)) return of_xsd(std::move(text), datatype.substr(kXsd.size()));
  return {Type::kOther, std::move(text), {}, std::string(datatype)};
}

Value Value::string(std::string text, std::string language) {
  return {Type::kString, std::move(text), std::move(language)};
}

Value Value::boolean(std::optional<bool> truth) {
  if (!truth) return {};
  return {Type::kBoolean, *truth ? "true" : "false", {}, "^boolean", *truth ? 1 : 0};
}

Value Value::number(Decimal number, Type type) {
  const char* datatype = type == Type::kInteger ? "^integer" : "^decimal";
  return {type, number.text(), {}, datatype, number, number.to_double()};
}

Value Value::floating(double number, Type type) {
  number = rounded_to(type, number);
  const bool is_float = type == Type::kFloat;
  std::string text =
      is_float ? fmt::format("{}", static_cast<float>(number)) : fmt::format("{}", number);
  if (std::isnan(number)) text = "NaN";
  if (std::isinf(number)) text = number < 0 ? "-INF" : "INF";
  return {type, std::move(text), {}, is_float ? "^float" : "^double", 0, number};
}

std::string Value::term() const {
  std::string term;
  if (type == Type::kBlank) term = "_:" + text;
  if (type == Type::kIri) append_iri(text, term);
  if (is_literal()) append_literal(text, language, datatype_iri(*this), term);
  return term;
}

std::optional<bool> Value::truth() const {
  if (type == Type::kBoolean || is_exact()) return exact != 0;
  if (is_number()) return approximate != 0 && !std::isnan(approximate);
  if (type == Type::kString) return !text.empty();
  // A malformed number or boolean is false.
  if (type == Type::kOther && type_named(xsd_name(*this)) <= Type::kBoolean) return false;
  return std::nullopt;
}

std::optional<Moment> Value::moment() const {
  return type == Type::kMoment ? Moment::parse(text, xsd_name(*this)) : std::nullopt;
}

std::string datatype_iri(const Value& literal) {
  if (!literal.language.empty()) return "http://www.w3.org/1999/02/22-rdf-syntax-ns#langString";
  if (literal.datatype.empty()) return std::string(kXsd) + "string";
  return literal.datatype[0] == '^' ? std::string(kXsd).append(xsd_name(literal))
                                    : literal.datatype;
}

bool is_same_term(const Value& a, const Value& b) {
  return a.type == b.type && a.text == b.text && a.language == b.language &&
         a.datatype == b.datatype;
}

std::optional<bool> equals(const Value& a, const Value& b) {
  if (!a || !b) return std::nullopt;
  if (const auto ordering = compare(a, b)) return *ordering == 0;
  if (is_same_term(a, b)) return true;
  if (!a.is_literal() || !b.is_literal() || !a.language.empty() || !b.language.empty())
    return false;
  // Two spellings of an unknown datatype may yet be one value, and so may moments with no zone.
  if (a.type == Type::kOther || b.type == Type::kOther || a.datatype == b.datatype)
    return std::nullopt;
  return false;
}

std::optional<std::partial_ordering> compare(const Value& a, const Value& b) {
  if (a.is_exact() && b.is_exact()) return a.exact <=> b.exact;
  if (a.is_number() && b.is_number()) {
    const Type type = std::max(a.type, b.type);
    return rounded_to(type, a.approximate) <=> rounded_to(type, b.approximate);
  }
  if (a.type != b.type || a.datatype != b.datatype || a.language != b.language) return std::nullopt;
  if (a.type == Type::kString) return a.text <=> b.text;
  if (a.type == Type::kBoolean) return a.exact <=> b.exact;
  const std::optional<Moment> first = a.moment();
  const std::optional<Moment> second = b.moment();
  if (!first || !second) return std::nullopt;
  const std::partial_ordering ordering = compare(*first, *second);
  return ordering == std::partial_ordering::unordered ? std::nullopt : std::optional(ordering);
}

std::weak_ordering order(const Value& a, const Value& b) {
  if (a.is_number() && b.is_number()) return order_numbers(a, b);
  if (a.type != b.type) return a.type <=> b.type;
  if (a.type == Type::kBoolean || a.type == Type::kMoment) return a.exact <=> b.exact;
  return std::tie(a.text, a.language, a.datatype) <=> std::tie(b.text, b.language, b.datatype);
}

Value calculate(char operation, const Value& a, const Value& b) {
  if (!a.is_number() || !b.is_number()) return {};
  const Type type = std::max(a.type, b.type);
  const auto apply = [operation](auto first, auto second) {
    if (operation == '*') return first * second;
    if (operation == '/') return first / second;
    return first + (operation == '-' ? -second : second);
  };
  if (type >= Type::kFloat)
    return Value::floating(apply(rounded_to(type, a.approximate), rounded_to(type, b.approximate)),
                           type);
  if (operation == '/' && b.exact == 0) return {};
  return Value::number(apply(a.exact, b.exact), operation == '/' ? Type::kDecimal : type);
}

Value cast(const Value& value, std::string_view datatype) {
  const Type type = type_named(datatype);
  if (datatype == "string") {
    if (!value || value.type == Type::kBlank) return {};
    const bool has_many_spellings = value.is_number() || value.type == Type::kBoolean;
    return Value::string(has_many_spellings ? cast_number(value, value.type).text : value.text);
  }
  if (value.is_number() || value.type == Type::kBoolean) return cast_number(value, type);
  if (value.type == Type::kMoment) return cast_moment(value, datatype);
  if (!value.is_plain()) return {};
  const Value read = of_xsd(std::string(text::trim_end(text::trim_start(value.text))), datatype);
  return read.type == Type::kOther ? Value() : cast(read, datatype);
}

}  // namespace wordwarp::triples
