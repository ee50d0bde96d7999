#pragma once

#include <optional>
#include <string_view>

/// Numbers and dates as people write them.
namespace wordwarp::concord {

/// `decimal_mark` is a point or a comma. The other one, a space or an apostrophe may part
/// thousands.
std::optional<double> parse_number(std::string_view text, char decimal_mark);

/// A date is the number YYYYMMDDhhmmss, in which what is not given is zero.
inline constexpr double kDateYear = 1e10;

struct WrittenDate {
  /// The two readings differ only for a date such as 01/02/2005. An impossible reading is missing.
  std::optional<double> day_first;
  std::optional<double> month_first;
  /// The unit of the finest part that was given, such as `kDateYear` for a bare year.
  double precision = 1;
};

/// Both readings are missing if the text is no date. A time zone is ignored.
WrittenDate parse_date(std::string_view text);

/// Whether the text is an integer that would be printed just as it is written.
bool is_plain_integer(std::string_view text);

/// Whether the text is empty, or a placeholder such as NA, n.d. or a dash.
bool means_no_value(std::string_view text);

}  // namespace wordwarp::concord
