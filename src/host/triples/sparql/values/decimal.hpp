#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace wordwarp::triples {

/// An exact number of up to 36 digits. Digits after the point that do not fit are cut off, and a
/// whole part that does not fit throws `InputError`.
class Decimal {
 public:
  Decimal(long long whole = 0) : digits_(whole) {}
  /// Takes a sign, digits and at most one point.
  static std::optional<Decimal> parse(std::string_view text);
  /// The shortest decimal that reads back as this number. There is none for NaN or a huge one.
  static std::optional<Decimal> from(double number);

  [[nodiscard]] std::string text() const;
  [[nodiscard]] double to_double() const;
  [[nodiscard]] Decimal floor() const;

  Decimal operator-() const { return {-digits_, places_}; }
  friend Decimal operator+(Decimal a, Decimal b);
  friend Decimal operator*(Decimal a, Decimal b);
  /// Divides to at least 18 places, if they fit. The divisor must not be zero.
  friend Decimal operator/(Decimal a, Decimal b);
  friend std::strong_ordering operator<=>(const Decimal& a, const Decimal& b);
  bool operator==(const Decimal&) const = default;

 private:
  __extension__ using Digits = __int128;

  /// Drops trailing zeros, so that equal numbers have equal members.
  Decimal(Digits digits, int places);
  void drop_place();

  /// The number is `digits_` / 10 ^ `places_`.
  Digits digits_;
  int places_ = 0;
};

}  // namespace wordwarp::triples
