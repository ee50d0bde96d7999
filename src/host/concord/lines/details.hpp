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
  /// Exactly one of these two is set.
  std::optional<LayerView> layer;
  std::optional<FieldValues> field;
  /// Each value's place in sorted order, with the empty value first. Only set for a sort key.
  std::vector<std::uint32_t> ranks;

  /// Writes, on one line, the layer's values for the tokens or the field's value at the first
  /// token.
  void spell(base::Stretch tokens, std::string& out) const;
  [[nodiscard]] bool has_only_integers() const;
};

struct Details {
  /// Throws if `--show` or `--sort` names neither a layer nor a field.
  Details(const IndexData& index, const Ordering& ordering, const std::string& locale,
          const Context& context);

  std::vector<Detail> shown;
  std::vector<Detail> sorted;
};

}  // namespace wordwarp::concord
