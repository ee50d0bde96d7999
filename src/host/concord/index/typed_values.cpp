#include "concord/index/typed_values.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "concord/index/spellings.hpp"
#include "text/tables/delimited.hpp"
#include "text/unicode.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::concord {
namespace {

constexpr double kUnreadable = std::numeric_limits<double>::quiet_NaN();
constexpr std::array<std::string_view, TypedValues::kReadings> kReadingNames{
    "a decimal point", "a decimal comma", "the day first", "the month first"};

std::string shown(std::string_view value) {
  return printable(text::valid_prefix(value.substr(0, 60)));
}

}  // namespace

void TypedValues::add(std::string_view value) {
  value = trim(value);
  if (means_no_value(value) || values_.intern(value) < readings_.size()) return;
  const WrittenDate date = parse_date(value);
  readings_.push_back({parse_number(value, '.').value_or(kUnreadable),
                       parse_number(value, ',').value_or(kUnreadable),
                       date.day_first.value_or(kUnreadable),
                       date.month_first.value_or(kUnreadable)});
}

FieldType TypedValues::type() const {
  for (const auto& [verdict, type] :
       {std::pair(as_numbers(), FieldType::kNumber), std::pair(as_dates(), FieldType::kDate)}) {
    if (verdict.readable > 0 && verdict.strays == 0)
      return verdict.ambiguity.empty() ? type : FieldType::kAmbiguous;
  }
  return FieldType::kText;
}

double TypedValues::read(std::string_view value, Reading reading) const {
  const std::optional<std::uint32_t> id = values_.find(trim(value));
  return id ? readings_[*id][reading] : kUnreadable;
}

TypedValues::Verdict TypedValues::judge(Reading first, Reading second) const {
  Verdict verdict;
  std::string_view only_first;
  std::string_view only_second;
  std::string_view differing;
  for (std::size_t id = 0; id < readings_.size(); ++id) {
    const std::string_view value = values_.words()[id];
    const bool fits_first = !std::isnan(readings_[id][first]);
    const bool fits_second = !std::isnan(readings_[id][second]);
    if (fits_first || fits_second) {
      ++verdict.readable;
    } else if (verdict.strays++ == 0) {
      verdict.first_stray = shown(value);
    }
    if (fits_first != fits_second) (fits_first ? only_first : only_second) = value;
    if (fits_first && fits_second && readings_[id][first] != readings_[id][second])
      differing = value;
  }
  if (only_second.empty()) verdict.readings.push_back(first);
  if (only_first.empty()) verdict.readings.push_back(second);
  if (verdict.readings.empty()) {
    verdict.ambiguity =
        fmt::format(R"("{}" has {} and "{}" has {})", shown(only_first), kReadingNames[first],
                    shown(only_second), kReadingNames[second]);
  } else if (verdict.readings.size() == 2 && !differing.empty()) {
    verdict.ambiguity = fmt::format(R"("{}" may have {} or {}, and no other value says which)",
                                    shown(differing), kReadingNames[first], kReadingNames[second]);
  }
  return verdict;
}

}  // namespace wordwarp::concord
