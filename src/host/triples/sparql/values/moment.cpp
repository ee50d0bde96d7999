#include "triples/sparql/values/moment.hpp"

#include <re2/re2.h>

#include <array>
#include <charconv>
#include <chrono>

namespace wordwarp::triples {
namespace {

namespace chrono = std::chrono;

/// The calendar repeats every 400 years, which brings any year into the range of <chrono>.
constexpr int kCycleYears = 400;
constexpr long long kCycleDays = 146'097;

chrono::year_month_day day_in_cycle(const Moment& moment) {
  return chrono::year(moment.year % kCycleYears) / moment.month / moment.day;
}

int number_in(re2::StringPiece digits, int otherwise = 0) {
  std::from_chars(digits.begin(), digits.end(), otherwise);
  return otherwise;
}

}  // namespace

std::optional<Moment> Moment::parse(std::string_view text, std::string_view datatype) {
  static const RE2 form(
      R"((-?\d{4,9})(?:-(\d\d)(?:-(\d\d)(?:T([01]\d|2[0-4]):([0-5]\d):([0-5]\d(?:\.\d+)?))?)?)?)"
      R"((Z|[+-](?:0\d|1[0-4]):[0-5]\d)?)");
  std::array<re2::StringPiece, 8> parts;
  if (!form.Match({text.data(), text.size()}, 0, text.size(), RE2::ANCHOR_BOTH, parts.data(), 8))
    return std::nullopt;
  const auto& [all, year, month, day, hours, minutes, seconds, zone] = parts;
  constexpr std::array<std::string_view, 4> kDatatypes{"dateTime", "date", "gYearMonth", "gYear"};
  if (datatype != kDatatypes.at(int{month.empty()} + int{day.empty()} + int{hours.empty()}))
    return std::nullopt;
  Moment moment{number_in(year),    number_in(month, 1),
                number_in(day, 1),  number_in(hours),
                number_in(minutes), Decimal::parse({seconds.data(), seconds.size()}).value_or(0)};
  if (zone == "Z") moment.zone_minutes = 0;
  if (zone.size() > 1) {
    const int size = (60 * number_in(zone.substr(1))) + number_in(zone.substr(4));
    moment.zone_minutes = zone[0] == '-' ? -size : size;
  }
  if (!day_in_cycle(moment).ok()) return std::nullopt;
  if (moment.hours < 24) return moment;
  if (moment.minutes != 0 || moment.seconds != 0) return std::nullopt;
  const chrono::year_month_day next(chrono::sys_days(day_in_cycle(moment)) + chrono::days(1));
  moment.year += static_cast<int>(next.year()) - (moment.year % kCycleYears);
  moment.month = static_cast<int>(static_cast<unsigned>(next.month()));
  moment.day = static_cast<int>(static_cast<unsigned>(next.day()));
  moment.hours = 0;
  return moment;
}

Decimal Moment::seconds_in_utc() const {
  const long long days = chrono::sys_days(day_in_cycle(*this)).time_since_epoch().count() +
                         (year / kCycleYears * kCycleDays);
  return seconds + (60 * ((60 * ((24 * days) + hours)) + minutes - zone_minutes.value_or(0)));
}

std::partial_ordering compare(const Moment& a, const Moment& b) {
  const Decimal lead = a.seconds_in_utc() + -b.seconds_in_utc();
  const Decimal farthest_zone = 14LL * 3600;
  if (a.zone_minutes.has_value() != b.zone_minutes.has_value() && lead <= farthest_zone &&
      lead >= -farthest_zone)
    return std::partial_ordering::unordered;
  return lead <=> Decimal();
}

}  // namespace wordwarp::triples
