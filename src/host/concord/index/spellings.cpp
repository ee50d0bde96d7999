#include "concord/index/spellings.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "text/documents/lines.hpp"
#include "text/unicode.hpp"

namespace wordwarp::concord {
namespace {

constexpr std::size_t kLongestDate = 64;
constexpr double kDay = 1e6;
constexpr double kMonth = 1e8;

/// In English, Portuguese, Spanish, French, German and Italian, without accents.
constexpr std::array<std::string_view, 12> kMonths{
    " january janeiro enero janvier januar gennaio",
    " february fevereiro febrero fevrier februar febbraio",
    " march marco marzo mars marz",
    " april abril avril aprile",
    " may maio mayo mai maggio",
    " june junho junio juin juni giugno",
    " july julho julio juillet juli luglio",
    " august agosto aout",
    " september setembro septiembre septembre settembre",
    " october outubro octubre octobre oktober ottobre",
    " november novembro noviembre novembre",
    " december dezembro diciembre decembre dezember dicembre"};
constexpr std::string_view kFillers =
    " de del of the st nd rd th er s c ca circa mon tue wed thu fri sat sun monday tuesday "
    "wednesday thursday friday saturday sunday ";

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

int to_int(std::string_view digits) {
  int value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

/// The number of the one month whose name starts with the word, which needs three letters. Else 0.
int month_named(std::string_view word) {
  const std::string start = " " + std::string(word);
  const auto fits = [&](std::string_view names) { return names.find(start) != names.npos; };
  if (word.size() < 3 || std::ranges::count_if(kMonths, fits) != 1) return 0;
  return static_cast<int>(std::ranges::find_if(kMonths, fits) - kMonths.begin()) + 1;
}

/// Takes a time of day and its zone out of the text, and returns it as hhmmss.
int take_time(std::string& text, double& precision) {
  static const RE2 time(R"((.*?)[t ,]+(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?(?: ?([ap])\.?m\.?)?)"
                        R"((?: ?(?:z|utc|gmt))?(?: ?[+-]\d\d(?::?\d\d)?)?( \d{4})?)");
  std::array<std::string, 6> parts;
  auto& [before, hours, minutes, seconds, half, after] = parts;
  if (!RE2::FullMatch(text, time, &before, &hours, &minutes, &seconds, &half, &after)) return 0;
  text = before + after;
  precision = seconds.empty() ? 100 : 1;
  const int hour = half.empty() ? to_int(hours) : (to_int(hours) % 12) + (half == "p" ? 12 : 0);
  return (hour * 10'000) + (to_int(minutes) * 100) + to_int(seconds);
}

struct DateParts {
  std::vector<std::string_view> numbers;
  int month = 0;
};

std::optional<DateParts> split_date(std::string_view text) {
  DateParts parts;
  for (std::size_t at = 0; (at = text.find_first_not_of(" -/.,?[]()", at)) < text.size();) {
    const std::string_view rest = text.substr(at);
    const bool is_number = is_digit(rest[0]);
    const std::string_view run(
        rest.begin(), std::ranges::find_if_not(rest, is_number ? is_digit : text::is_ascii_letter));
    if (is_number) {
      parts.numbers.push_back(run);
    } else if (!text::is_among(run, kFillers)) {
      if (parts.month > 0 || (parts.month = month_named(run)) == 0) return std::nullopt;
    }
    at += run.size();
  }
  return parts;
}

std::optional<double> whole_date(std::string_view year, int month, std::string_view day) {
  const std::chrono::year_month_day date{std::chrono::year(to_int(year)), std::chrono::month(month),
                                         std::chrono::day(to_int(day))};
  if (year.size() != 4 || day.size() > 2 || month > 12 || !date.ok()) return std::nullopt;
  return (to_int(year) * kDateYear) + (month * kMonth) + (to_int(day) * kDay);
}

WrittenDate either_way(std::optional<double> date, double precision) {
  return {date, date, precision};
}

WrittenDate month_of_year(std::string_view year, int month) {
  const std::optional<double> first = whole_date(year, month, "1");
  return first ? either_way(*first - kDay, kMonth) : WrittenDate();
}

WrittenDate date_of_numbers(const std::vector<std::string_view>& numbers) {
  if (numbers.empty() || numbers.size() > 3) return {};
  const std::string_view first = numbers.front();
  const std::string_view last = numbers.back();
  if (numbers.size() == 3) {
    if (first.size() == 4) return either_way(whole_date(first, to_int(numbers[1]), last), kDay);
    return {whole_date(last, to_int(numbers[1]), first),
            whole_date(last, to_int(first), numbers[1]), kDay};
  }
  if (numbers.size() == 1 && first.size() == 8) {
    return either_way(whole_date(first.substr(0, 4), to_int(first.substr(4, 2)), first.substr(6)),
                      kDay);
  }
  // A span of years, such as 1850-60, counts as its first.
  const bool is_span = first.size() == 4 && last.size() <= 4 && to_int(last) > 12;
  if (is_span || (numbers.size() == 1 && (first.size() == 3 || first.size() == 4)))
    return either_way(to_int(first) * kDateYear, kDateYear);
  if (numbers.size() == 1) return {};
  return first.size() == 4 ? month_of_year(first, to_int(last))
                           : month_of_year(last, to_int(first));
}

WrittenDate date_of(const DateParts& parts) {
  const auto& [numbers, month] = parts;
  if (month == 0) return date_of_numbers(numbers);
  if (numbers.size() == 1) return month_of_year(numbers[0], month);
  if (numbers.size() != 2) return {};
  const std::size_t year = numbers[0].size() == 4 ? 0 : 1;
  return either_way(whole_date(numbers[year], month, numbers[1 - year]), kDay);
}

/// Removes the marks between thousands. False if they do not part the digits in threes.
bool remove_thousands(std::string& number, char decimal_mark) {
  const std::string marks{decimal_mark == '.' ? ',' : '.', ' ', '\''};
  const std::size_t begin = number.starts_with('-') ? 1 : 0;
  const std::size_t first = number.find_first_of(marks);
  if (first == std::string::npos) return true;
  std::size_t end = std::min(number.find(decimal_mark), number.size());
  if (first == begin || first > begin + 3 || first > end || number[begin] == '0') return false;
  const char mark = number[first];
  while (end > first) {
    if (end < first + 4 || number[end -= 4] != mark) return false;
    number.erase(end, 1);
  }
  return true;
}

}  // namespace

std::optional<double> parse_number(std::string_view text, char decimal_mark) {
  if (text.starts_with('+')) text.remove_prefix(1);
  if (text.ends_with('%')) text.remove_suffix(1);
  std::string number;
  for (std::size_t at = 0; at < text.size();) {
    char32_t code = text::next_code_point(text, at);
    if (code == U'−') code = '-';
    if (code == U'’') code = '\'';
    if (text::is_separator(code)) code = ' ';
    if (code >= 0x80 || (code > '9' && (code | 0x20) != 'e')) return std::nullopt;
    number += static_cast<char>(code);
  }
  while (number.ends_with(' ')) number.pop_back();
  if (!remove_thousands(number, decimal_mark)) return std::nullopt;
  if (decimal_mark == ',' && number.find('.') != std::string::npos) return std::nullopt;
  std::ranges::replace(number, decimal_mark, '.');
  double value = 0;
  const char* end = number.data() + number.size();
  const std::from_chars_result read = std::from_chars(number.data(), end, value);
  return read.ec == std::errc() && read.ptr == end ? std::optional(value) : std::nullopt;
}

WrittenDate parse_date(std::string_view text) {
  if (text.size() > kLongestDate || std::ranges::none_of(text, is_digit)) return {};
  std::string plain = text::to_lower(text::is_ascii(text) ? text : text::strip_accents(text));
  double time_precision = 0;
  const int time = plain.find(':') == std::string::npos ? 0 : take_time(plain, time_precision);
  const std::optional<DateParts> parts = split_date(plain);
  WrittenDate date = parts ? date_of(*parts) : WrittenDate();
  if (time_precision == 0) return date;
  if (date.precision != kDay) return {};
  if (date.day_first) *date.day_first += time;
  if (date.month_first) *date.month_first += time;
  date.precision = time_precision;
  return date;
}

bool is_plain_integer(std::string_view text) {
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return text.size() < 16 && std::to_string(number) == text;
}

bool means_no_value(std::string_view text) {
  return text.empty() ||
         (text.size() < 8 &&
          text::is_among(text::to_lower(text), " na n/a nan null none unknown n.d. s.d. ? - _ "));
}

}  // namespace wordwarp::concord
