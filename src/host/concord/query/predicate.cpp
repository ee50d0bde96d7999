#include "concord/query/predicate.hpp"

#include <algorithm>
#include <memory>

#include "concord/query/filter.hpp"
#include "concord/query/search.hpp"
#include "concord/query/test_compiler.hpp"

namespace wordwarp::concord {
namespace {

/// Compiles a comparison of a layer or a field, at some label's token.
Predicate compile_comparison(const Lookup& lookup, Condition condition) {
  Comparison& own = condition.comparison;
  const bool is_field = !LayerView::find(*lookup.index, own.field) && own.field != "lemma_lc";
  const Label label = std::exchange(own.label, std::nullopt).value_or(kOwnToken);
  if (is_field) {
    return [label, fitting = tokens_that_fit(*lookup.index, condition, *lookup.source,
                                             *lookup.context)](const Places& places) {
      const auto position = places.position_of(label);
      return position && stretch_at(fitting, *position).size() > 0;
    };
  }
  return [label, test = compile_test(lookup, std::move(condition))](const Places& places) {
    const auto position = places.position_of(label);
    return position && test.matches(*position);
  };
}

Predicate compile_edge(const Lookup& lookup, const Tag& tag, bool is_start) {
  const IndexData* index = lookup.index;
  if (tag.name == "s" && !tag.has_attributes()) {
    return [index, step = is_start ? 0 : 1](const Places& places) {
      return index->starts_sentence(places.own + step);
    };
  }
  auto is_edge = std::make_shared<std::vector<bool>>(index->tokens());
  for (const base::Stretch region : regions_named(*index, tag, *lookup.source, *lookup.context))
    (*is_edge)[is_start ? region.begin : region.end - 1] = true;
  return [is_edge](const Places& places) -> bool { return (*is_edge)[places.own]; };
}

Predicate compile_nearness(const Lookup& lookup, const Condition& condition) {
  const IndexData* index = lookup.index;
  Plan other{.index = index, .root = Node::token(0)};
  other.tests.push_back(compile_test(lookup, condition.parts[0]));
  const auto found = std::make_shared<Hits>(find_hits(other, *lookup.context));
  const auto has_one_in = [found](base::Stretch room) {
    const auto next = std::ranges::lower_bound(found->starts, room.begin);
    return next != found->starts.end() && *next < room.end;
  };
  if (condition.region) {
    Stretches regions =
        regions_named(*index, lookup.regions[*condition.region], *lookup.source, *lookup.context);
    std::erase_if(regions, std::not_fn(has_one_in));
    return [regions = std::move(regions)](const Places& places) {
      return stretch_at(regions, places.own).size() > 0;
    };
  }
  // As in CQP, no edge stops a window.
  return [has_one_in, window = condition.window](const Places& places) {
    const auto moved = [&](int distance) {
      return static_cast<std::uint64_t>(
          std::max<std::int64_t>(static_cast<std::int64_t>(places.own) + distance, 0));
    };
    return has_one_in({moved(window.first), moved(window.second + 1)});
  };
}

}  // namespace

Predicate compile_predicate(const Lookup& lookup, const Condition& condition) {
  if (condition.kind == Condition::Kind::kComparison) return compile_comparison(lookup, condition);
  if (condition.kind == Condition::Kind::kRelation) return compile_relation(lookup, condition);
  if (condition.kind == Condition::Kind::kNear) return compile_nearness(lookup, condition);
  if (condition.region)
    return compile_edge(lookup, lookup.regions[*condition.region],
                        condition.kind == Condition::Kind::kStartsRegion);
  if (condition.kind == Condition::Kind::kIsSet) {
    return [label = condition.terms[0].label](const Places& places) {
      return places.position_of(label).has_value();
    };
  }
  std::vector<Predicate> parts;
  parts.reserve(condition.parts.size());
  for (const Condition& part : condition.parts) parts.push_back(compile_predicate(lookup, part));
  if (parts.size() == 1 && condition.kind != Condition::Kind::kNot) return std::move(parts[0]);
  return [parts = std::move(parts), kind = condition.kind](const Places& places) {
    const auto is_true = [&](const Predicate& part) { return part(places); };
    if (kind == Condition::Kind::kAll) return std::ranges::all_of(parts, is_true);
    return std::ranges::any_of(parts, is_true) == (kind == Condition::Kind::kAny);
  };
}

}  // namespace wordwarp::concord
