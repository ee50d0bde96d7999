#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "triples/sparql/values/decimal.hpp"
#include "triples/sparql/values/moment.hpp"

namespace wordwarp::triples {

/// A term as an expression sees it. By default it is none, which stands both for an unbound
/// variable and for what SPARQL calls an error, such as text added to a number.
struct Value {
  /// The types stand in the order of ORDER BY. Arithmetic on two types of number gives the later
  /// one.
  enum class Type : std::uint8_t {
    kNone,
    kBlank,
    kIri,
    kInteger,
    kDecimal,
    kFloat,
    kDouble,
    kBoolean,
    kMoment,
    kString,  ///< With or without a language.
    kOther,   ///< A literal of an unknown datatype, or one that its datatype does not allow.
  };

  /// From a term as N-Triples spells it.
  static Value of(std::string_view term);
  static Value typed(std::string text, std::string_view datatype);
  static Value string(std::string text, std::string language = {});
  static Value iri(std::string text) { return {Type::kIri, std::move(text)}; }
  static Value boolean(std::optional<bool> truth);
  static Value number(Decimal number, Type type = Type::kInteger);
  static Value floating(double number, Type type);

  explicit operator bool() const { return type != Type::kNone; }
  [[nodiscard]] bool is_literal() const { return type > Type::kIri; }
  [[nodiscard]] bool is_number() const { return type >= Type::kInteger && type <= Type::kDouble; }
  [[nodiscard]] bool is_exact() const { return type == Type::kInteger || type == Type::kDecimal; }
  [[nodiscard]] bool is_plain() const { return type == Type::kString && language.empty(); }

  /// As N-Triples spells it.
  [[nodiscard]] std::string term() const;
  /// The value's truth as a condition, if it has one.
  [[nodiscard]] std::optional<bool> truth() const;
  [[nodiscard]] std::optional<Moment> moment() const;

  Type type = Type::kNone;
  std::string text;
  std::string language;
  /// Empty for a string. A datatype of XML Schema's is kept short, as in `^integer`.
  std::string datatype;
  /// The value of an integer, a decimal or a boolean; for a moment, its seconds in UTC.
  Decimal exact;
  /// The value of any number, as a double.
  double approximate = 0;
};

std::string datatype_iri(const Value& literal);

bool is_same_term(const Value& a, const Value& b);
/// These two give nothing for values that cannot be compared. NaN is unordered.
std::optional<bool> equals(const Value& a, const Value& b);
std::optional<std::partial_ordering> compare(const Value& a, const Value& b);
/// The order of ORDER BY, MIN and MAX, which takes any two values.
std::weak_ordering order(const Value& a, const Value& b);

/// `operation` is one of + - * /.
Value calculate(char operation, const Value& a, const Value& b);
/// `datatype` is the name within XML Schema.
Value cast(const Value& value, std::string_view datatype);

}  // namespace wordwarp::triples
