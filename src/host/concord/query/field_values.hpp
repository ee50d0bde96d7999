#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/word_table.hpp"
#include "concord/index/typed_values.hpp"
#include "concord/query/field.hpp"

namespace wordwarp::concord {

/// A field's value at each token. Where regions of one name are nested, the innermost that has a
/// value counts.
class FieldValues {
 public:
  struct Run {
    base::Stretch tokens;
    std::uint32_t value;
  };

  FieldValues(const Field& field, const Context& context);

  /// The runs are in order and do not overlap. Tokens with no value lie in none.
  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
  /// The distinct values. The first is empty, and stands for "no value".
  [[nodiscard]] const base::WordList& values() const { return values_.words(); }
  [[nodiscard]] std::uint32_t value_at(std::uint64_t position) const;

  [[nodiscard]] TypedValues typed() const;
  /// Each value's place: by size if they all are numbers or dates, and else by the alphabet.
  [[nodiscard]] std::vector<std::uint32_t> ranks(const std::string& locale,
                                                 const Context& context) const;

 private:
  base::WordTable values_;
  std::vector<Run> runs_;
};

}  // namespace wordwarp::concord
