#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "concord/query/field_values.hpp"

namespace wordwarp::stats {

/// The corpus divided by a field's values, or by bins of them.
struct Groups {
  struct Group {
    std::string label;
    /// Where it lies on an axis of numbers or years; NaN if it has no such place.
    double place;
  };

  /// `by` is such as "genre", "year:10" or "date:month".
  Groups(const concord::IndexData& index, const std::string& by, const std::string& locale,
         const Context& context);

  /// The field's name.
  std::string name;
  /// Such as "bins of 10"; empty if each value is a group.
  std::string binning;
  /// The groups, in order.
  std::vector<Group> all;
  /// Stretches of tokens in corpus order, each with its group's number. Tokens with no group are in
  /// none.
  std::vector<concord::FieldValues::Run> runs;
};

}  // namespace wordwarp::stats
