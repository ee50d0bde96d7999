#pragma once

#include <optional>
#include <string_view>

/// Numbers and dates as people write them.
namespace wordwarp::concord {

/// With `decimal_mark` a point or a comma. The other, a space or an apostrophe may part thousands.
std::optional<double> parse_number(std::string_view text, char decimal_mark);

/// A date is the number YYYYMMDDhhmmss, in which what is not given is zero.
inline constexpr double kDateYear = 1e10;

struct WrittenDate {
  /// They differ only for a date such as 01/02/2005. One that is impossible is missing.
  std::optional<double> day_first;
  std::optional<double> month_first;
  /// What 1 in the last part that is given adds to that number.
  double precision = 1;
};

/// Neither reading is there if the text is no date. A time zone is not applied.
WrittenDate parse_date(std::string_view text);

/// Whether it would be written just so again, once read as a whole number.
bool is_plain_integer(std::string_view text);

/// Such as NA, n.d. or a dash.
bool means_no_value(std::string_view text);

}  // namespace wordwarp::concord
