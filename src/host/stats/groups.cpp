#include "stats/groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "concord/index/spellings.hpp"
#include "text/annotated/labels.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::stats {
namespace {

using concord::TypedValues;
using Group = Groups::Group;

struct Date {
  explicit Date(double packed)
      : year(static_cast<int>(packed / concord::kDateYear)),
        month(static_cast<int>(std::fmod(packed / 1e8, 100))),
        day(static_cast<int>(std::fmod(packed / 1e6, 100))) {}

  [[nodiscard]] double in_years() const {
    return year + (std::max(month - 1, 0) / 12.0) + (std::max(day - 1, 0) / 372.0);
  }

  int year;
  /// 0 if it is not given.
  int month;
  int day;
};

/// Reads a field's values as numbers or as dates, and puts them in bins.
class Bins {
 public:
  Bins(const concord::FieldValues& values, const std::string& field, const std::string& width)
      : typed_(values.typed()), unit_(width) {
    const std::map<std::string, double> years{{"year", 1}, {"decade", 10}, {"century", 100}};
    const bool is_within_year = width == "quarter" || width == "month" || width == "day";
    width_ =
        years.contains(width) ? years.at(width) : concord::parse_number(width, '.').value_or(0);
    if (!is_within_year && !(width_ > 0 && std::isfinite(width_))) {
      throw UsageError(fmt::format(
          R"(--by: "{}" is no width; give a number, or day, month, quarter, year, decade or century)",
          printable(width)));
    }
    has_dates_ = typed_.as_dates().readable > typed_.as_numbers().readable;
    const TypedValues::Verdict verdict = has_dates_ ? typed_.as_dates() : typed_.as_numbers();
    if (verdict.readable <= verdict.strays || (is_within_year && !has_dates_)) {
      throw UsageError(fmt::format("--by: {} holds no {}, and so has no such bins; leave out :{}",
                                   field, is_within_year ? "dates" : "numbers or dates", width));
    }
    if (!verdict.ambiguity.empty())
      throw UsageError(fmt::format("--by: {} cannot be binned: {}", field, verdict.ambiguity));
    if (has_dates_ && width_ != std::floor(width_))
      throw UsageError("--by: dates take whole years, or quarter, month or day");
    reading_ = verdict.readings[0];
  }

  [[nodiscard]] std::string describe() const {
    return width_ == 0 ? "a bin for each " + unit_
                       : fmt::format("bins of {:g}, each named by its start", width_);
  }

  /// None if the value cannot be read, or is too rough for the bins.
  [[nodiscard]] std::optional<Group> bin_of(std::string_view value) const {
    const double number = typed_.read(value, reading_);
    if (std::isnan(number)) return std::nullopt;
    if (width_ > 0) {
      // 0.3 / 0.1 falls just short of 3.
      const double steps = (has_dates_ ? Date(number).year : number) / width_;
      const double start = (std::floor(steps + (1e-13 * std::abs(steps))) * width_) + 0.0;
      return Group{fmt::format("{:.15g}", start), start};
    }
    Date date(number);
    if (date.month == 0 || (unit_ == "day" && date.day == 0)) return std::nullopt;
    if (unit_ == "day")
      return Group{fmt::format("{}-{:02}-{:02}", date.year, date.month, date.day), date.in_years()};
    date.day = 0;
    if (unit_ == "month")
      return Group{fmt::format("{}-{:02}", date.year, date.month), date.in_years()};
    date.month -= (date.month - 1) % 3;
    return Group{fmt::format("{}-Q{}", date.year, (date.month + 2) / 3), date.in_years()};
  }

 private:
  TypedValues typed_;
  std::string unit_;
  /// In the field's own units or in years; 0 for less than a year.
  double width_ = 0;
  bool has_dates_ = false;
  TypedValues::Reading reading_ = TypedValues::kDecimalPoint;
};

/// For each value, the number that its group is ordered by, and the group.
using Assignment = std::vector<std::optional<std::pair<double, Group>>>;

Assignment by_value(const concord::FieldValues& values, const std::string& locale,
                    const Context& context) {
  const std::vector<std::uint32_t> ranks = values.ranks(locale, context);
  const TypedValues typed = values.typed();
  const FieldType type = typed.type();
  const bool has_sizes = type == FieldType::kNumber || type == FieldType::kDate;
  const TypedValues::Verdict verdict =
      type == FieldType::kDate ? typed.as_dates() : typed.as_numbers();
  Assignment groups(ranks.size());
  for (std::size_t id = 1; id < groups.size(); ++id) {
    const std::string_view value = values.values()[id];
    const double size = has_sizes ? typed.read(value, verdict.readings[0]) : NAN;
    if (has_sizes && std::isnan(size)) continue;
    groups[id] = {static_cast<double>(ranks[id]),
                  {printable(value), type == FieldType::kDate ? Date(size).in_years() : size}};
  }
  return groups;
}

Assignment by_bin(const concord::FieldValues& values, const Bins& bins) {
  Assignment groups(values.values().size());
  for (std::size_t id = 1; id < groups.size(); ++id) {
    if (const std::optional<Group> bin = bins.bin_of(values.values()[id]))
      groups[id] = {bin->place, *bin};
  }
  return groups;
}

}  // namespace

Groups::Groups(const concord::IndexData& index, const std::string& by, const std::string& locale,
               const Context& context) {
  concord::QueryText{by, "--by"}.check();
  const std::size_t colon = by.find(':');
  const concord::FieldValues values(
      concord::Field::named(index, by.substr(0, colon), "--by", context), context);
  name = text::to_name(by.substr(0, colon));
  Assignment assignment;
  if (colon == std::string::npos) {
    assignment = by_value(values, locale, context);
  } else {
    const Bins bins(values, name, by.substr(colon + 1));
    binning = bins.describe();
    assignment = by_bin(values, bins);
  }
  std::map<double, std::uint32_t> numbers;
  for (const auto& own : assignment) {
    if (own) numbers[own->first];
  }
  for (auto& [order, number] : numbers) {
    number = static_cast<std::uint32_t>(all.size());
    all.emplace_back();
  }
  for (const auto& [tokens, value] : values.runs()) {
    const auto& own = assignment[value];
    if (!own) continue;
    runs.push_back({tokens, numbers[own->first]});
    all[runs.back().value] = own->second;
  }
}

}  // namespace wordwarp::stats
