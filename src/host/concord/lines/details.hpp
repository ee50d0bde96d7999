#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "concord/index/layer_view.hpp"
#include "concord/lines/sort_spec.hpp"
#include "concord/query/field_values.hpp"
#include "wordwarp/concordance.hpp"

namespace wordwarp::concord {

/// A layer or a field that lines show, or are sorted by.
struct Detail {
  std::string name;
  /// It has one of these two.
  std::optional<LayerView> layer;
  std::optional<FieldValues> field;
  /// If lines are sorted by it: each value's place, in which no value comes first.
  std::vector<std::uint32_t> ranks;

  /// A layer's values for the tokens, or a field's for the first, on one line.
  void spell(base::Stretch tokens, std::string& out) const;
  [[nodiscard]] bool has_only_integers() const;
};

struct Details {
  /// Throws if a name stands for nothing.
  Details(const IndexData& index, const Ordering& ordering, const std::string& locale,
          const Context& context);

  std::vector<Detail> shown;
  std::vector<Detail> sorted;
};

}  // namespace wordwarp::concord
