#include "triples/sparql/values/decimal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "wordwarp/error.hpp"

namespace wordwarp::triples {
namespace {

constexpr int kMostDigits = 36;

constexpr auto kPowers = [] {
  __extension__ std::array<__int128, kMostDigits + 1> powers{1};
  for (int i = 1; i <= kMostDigits; ++i) powers.at(i) = 10 * powers.at(i - 1);
  return powers;
}();

bool fits(auto digits, int most = kMostDigits) {
  return digits < kPowers.at(most) && digits > -kPowers.at(most);
}

[[noreturn]] void throw_too_large() {
  throw InputError(fmt::format(
      "the query meets a number of over {} digits; use xsd:double for such numbers", kMostDigits));
}

}  // namespace

Decimal::Decimal(Digits digits, int places) : digits_(digits), places_(places) {
  while (places_ > kMostDigits || !fits(digits_) || (places_ > 0 && digits_ % 10 == 0))
    drop_place();
}

void Decimal::drop_place() {
  if (places_ == 0) throw_too_large();
  digits_ /= 10;
  --places_;
}

std::optional<Decimal> Decimal::parse(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || text == "." || std::ranges::count(text, '.') > 1 ||
      !std::ranges::all_of(text, [](char c) { return c == '.' || (c >= '0' && c <= '9'); }))
    return std::nullopt;
  Digits digits = 0;
  int places = 0;
  bool is_past_point = false;
  for (const char digit : text) {
    if (digit == '.') {
      is_past_point = true;
    } else if (fits(digits, kMostDigits - 1) && places < kMostDigits) {
      digits = (10 * digits) + (digit - '0');
      places += is_past_point ? 1 : 0;
    } else if (!is_past_point) {
      throw_too_large();
    }
  }
  return Decimal(is_negative ? -digits : digits, places);
}

std::optional<Decimal> Decimal::from(double number) {
  if (std::isnan(number) || std::abs(number) >= 1e36) return std::nullopt;
  std::array<char, 400> text{};
  const char* end = std::to_chars(text.begin(), text.end(), number, std::chars_format::fixed).ptr;
  return parse({text.data(), end});
}

std::string Decimal::text() const {
  std::string text = fmt::format("{:0{}}", digits_ < 0 ? -digits_ : digits_, places_ + 1);
  if (places_ > 0) text.insert(text.size() - places_, ".");
  return digits_ < 0 ? '-' + text : text;
}

double Decimal::to_double() const {
  // Up to here both sides of the division are exact, so it rounds only once.
  if (fits(digits_, 15) && places_ <= 22)
    return static_cast<double>(digits_) / static_cast<double>(kPowers.at(places_));
  const std::string spelled = text();
  double number = 0;
  std::from_chars(spelled.data(), spelled.data() + spelled.size(), number);
  return number;
}

Decimal Decimal::floor() const {
  const Digits whole = digits_ / kPowers.at(places_);
  return {digits_ < 0 && places_ > 0 ? whole - 1 : whole, 0};
}

Decimal operator+(Decimal a, Decimal b) {
  if (a.places_ > b.places_) std::swap(a, b);
  for (; a.places_ < b.places_ && fits(a.digits_, kMostDigits - 1); ++a.places_) a.digits_ *= 10;
  while (b.places_ > a.places_) b.drop_place();
  return {a.digits_ + b.digits_, a.places_};
}

Decimal operator*(Decimal a, Decimal b) {
  Decimal::Digits product = 0;
  while (__builtin_mul_overflow(a.digits_, b.digits_, &product))
    (a.places_ > b.places_ ? a : b).drop_place();
  return {product, a.places_ + b.places_};
}

Decimal operator/(Decimal a, Decimal b) {
  const int wanted = std::max(18, a.places_);
  Decimal::Digits quotient = a.digits_ / b.digits_;
  Decimal::Digits rest = a.digits_ % b.digits_;
  int places = a.places_ - b.places_;
  for (; places < wanted && fits(quotient, kMostDigits - 1); ++places) {
    quotient = (10 * quotient) + (10 * rest / b.digits_);
    rest = 10 * rest % b.digits_;
  }
  if (places < 0) throw_too_large();
  return {quotient, places};
}

std::strong_ordering operator<=>(const Decimal& a, const Decimal& b) {
  if (a.places_ == b.places_) return a.digits_ <=> b.digits_;
  const auto whole_and_fraction = [](const Decimal& number) {
    const Decimal::Digits one = kPowers.at(number.places_);
    return std::pair(number.digits_ / one,
                     number.digits_ % one * kPowers.at(kMostDigits - number.places_));
  };
  return whole_and_fraction(a) <=> whole_and_fraction(b);
}

}  // namespace wordwarp::triples
