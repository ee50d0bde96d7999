#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/word_table.hpp"
#include "wordwarp/index.hpp"

namespace wordwarp::concord {

/// The distinct values of a field, and what all of them together show it to be.
class TypedValues {
 public:
  /// Numbers and dates can each be read in two ways.
  enum Reading : std::uint8_t { kDecimalPoint, kDecimalComma, kDayFirst, kMonthFirst, kReadings };

  /// What the values show when they are read as numbers, or as dates.
  struct Verdict {
    std::size_t readable = 0;
    /// The readings that fit every readable value. If there are two and no `ambiguity`, they agree.
    std::vector<Reading> readings;
    /// Why no single reading can be chosen; empty if one can.
    std::string ambiguity;
    /// How many values fit neither reading, and the first of them.
    std::size_t strays = 0;
    std::string first_stray;
  };

  void add(std::string_view value);

  [[nodiscard]] FieldType type() const;
  [[nodiscard]] Verdict as_numbers() const { return judge(kDecimalPoint, kDecimalComma); }
  [[nodiscard]] Verdict as_dates() const { return judge(kDayFirst, kMonthFirst); }
  /// NaN unless the value was added and can be read so.
  [[nodiscard]] double read(std::string_view value, Reading reading) const;

 private:
  [[nodiscard]] Verdict judge(Reading first, Reading second) const;

  base::WordTable values_;
  std::vector<std::array<double, kReadings>> readings_;
};

}  // namespace wordwarp::concord
