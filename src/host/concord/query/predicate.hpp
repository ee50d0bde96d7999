#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "concord/index/index_data.hpp"
#include "concord/query/syntax.hpp"
#include "wordwarp/context.hpp"

/// Conditions that no set of a layer's values can decide. Only the CPU follows them.
namespace wordwarp::concord {

/// For each label, its token counted from 1 at the start of the match, or 0 if it has none.
using LabelOffsets = std::array<std::uint16_t, kMaxLabels>;

/// The tokens that a condition may speak of.
struct Places {
  /// The token that is being tested. In a constraint on the whole match, this is its first token.
  std::uint64_t own = 0;
  base::Stretch match;
  LabelOffsets offsets{};
  /// Stands in for `own` in a condition that the token's form alone decides.
  std::optional<std::uint32_t> form;

  [[nodiscard]] std::optional<std::uint64_t> position_of(Label label) const {
    if (label == kOwnToken) return own;
    if (label < 0) return label == kFirstToken ? match.begin : match.end - 1;
    return offsets[label] > 0 ? std::optional(match.begin + offsets[label] - 1) : std::nullopt;
  }
};

using Predicate = std::function<bool(const Places&)>;

/// What a query's conditions are looked up in.
struct Lookup {
  const IndexData* index;
  const QueryText* source;
  const Context* context;
  std::span<const Tag> regions;
};

Predicate compile_predicate(const Lookup& lookup, const Condition& condition);

/// Compiles a condition whose kind is `kRelation`.
Predicate compile_relation(const Lookup& lookup, const Condition& relation);

}  // namespace wordwarp::concord
