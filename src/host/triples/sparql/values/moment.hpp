#pragma once

#include <compare>
#include <optional>
#include <string_view>

#include "triples/sparql/values/decimal.hpp"

namespace wordwarp::triples {

/// A year, a month, a day, or a day with a time, as XML Schema writes them.
struct Moment {
  /// `datatype` is the name within XML Schema, such as "date" or "gYear".
  static std::optional<Moment> parse(std::string_view text, std::string_view datatype);

  /// Seconds since 1970. A moment with no zone counts as UTC.
  [[nodiscard]] Decimal seconds_in_utc() const;

  int year = 0;
  int month = 1;
  int day = 1;
  int hours = 0;
  int minutes = 0;
  Decimal seconds;
  std::optional<int> zone_minutes;
};

/// The result is unordered if just one moment has a zone, and the other's zone could change it.
std::partial_ordering compare(const Moment& a, const Moment& b);

}  // namespace wordwarp::triples
