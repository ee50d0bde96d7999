#include "concord/query/filter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "concord/query/explain.hpp"
#include "concord/query/field.hpp"
#include "concord/query/value_matcher.hpp"

namespace wordwarp::concord {
namespace {

using RegionTest = std::function<bool(const Region&)>;

/// Of two that start together, the outer comes first.
void sort_by_start(std::vector<base::Stretch>& all) {
  const auto precedes = [](base::Stretch a, base::Stretch b) {
    return std::pair(a.begin, b.end) < std::pair(b.begin, a.end);
  };
  if (!std::ranges::is_sorted(all, precedes)) std::ranges::sort(all, precedes);
}

Stretches united(std::vector<base::Stretch> all) {
  sort_by_start(all);
  Stretches joined;
  for (const base::Stretch& next : all) {
    if (!joined.empty() && next.begin <= joined.back().end) {
      joined.back().end = std::max(joined.back().end, next.end);
    } else if (next.size() > 0) {
      joined.push_back(next);
    }
  }
  return joined;
}

Stretches all_but(const Stretches& some, std::uint64_t tokens) {
  Stretches others;
  std::uint64_t begin = 0;
  for (const base::Stretch& next : some) {
    if (begin < next.begin) others.push_back({begin, next.begin});
    begin = next.end;
  }
  if (begin < tokens) others.push_back({begin, tokens});
  return others;
}

void tell_of_near_value(const Field& field, const Comparison& comparison, const Context& context) {
  const std::string literal = literal_of(comparison).value_or(comparison.pattern);
  if (literal.empty()) return;
  NearestValue nearest(literal);
  field.regions().for_each([&](const Region& region) { nearest.consider(field.value(region)); },
                           context);
  if (nearest.clause().empty()) return;
  tell(context, Severity::kNote,
       fmt::format(R"(the corpus has no {} "{}"{})", comparison.field, literal, nearest.clause()));
}

Stretches tokens_that_fit(const IndexData& index, const Comparison& comparison,
                          const QueryText& source, const Context& context) {
  const Field field = Field::find(index, comparison, source, context);
  const ValueTest test = field.test_for(comparison, source, context);
  const bool accepts_empty = test("");
  std::vector<base::Stretch> fitting;
  std::vector<base::Stretch> valued;
  field.regions().for_each(
      [&](const Region& region) {
        const std::string_view value = field.value(region);
        if (value.empty()) return;
        if (test(value)) fitting.push_back(region.tokens);
        if (accepts_empty) valued.push_back(region.tokens);
      },
      context);
  if (fitting.empty() && comparison.relation == Comparison::Relation::kMatches)
    tell_of_near_value(field, comparison, context);
  if (accepts_empty)
    std::ranges::copy(all_but(united(valued), index.tokens()), std::back_inserter(fitting));
  return united(std::move(fitting));
}

/// Empty if the regions lack an attribute that the condition names.
RegionTest compile(const IndexData& index, const Regions& regions, const Condition& condition,
                   const QueryText& source, const Context& context) {
  if (condition.kind == Condition::Kind::kComparison) {
    const std::optional<std::size_t> attribute = regions.find_attribute(condition.comparison.field);
    if (!attribute) return {};
    return [test = Field(index, regions, attribute).test_for(condition.comparison, source, context),
            number = *attribute](const Region& region) { return test(region.value(number)); };
  }
  std::vector<RegionTest> parts;
  for (const Condition& part : condition.parts) {
    if (!parts.emplace_back(compile(index, regions, part, source, context))) return {};
  }
  return [parts = std::move(parts), kind = condition.kind](const Region& region) {
    const auto holds = [&](const RegionTest& part) { return part(region); };
    if (kind == Condition::Kind::kAll) return std::ranges::all_of(parts, holds);
    return std::ranges::any_of(parts, holds) == (kind == Condition::Kind::kAny);
  };
}

}  // namespace

Stretches tokens_that_fit(const IndexData& index, const Condition& filter, const QueryText& source,
                          const Context& context) {
  if (filter.kind == Condition::Kind::kComparison)
    return tokens_that_fit(index, filter.comparison, source, context);
  // All parts hold wherever none of them fails.
  std::vector<base::Stretch> gathered;
  for (const Condition& part : filter.parts) {
    Stretches own = tokens_that_fit(index, part, source, context);
    if (filter.kind == Condition::Kind::kAll) own = all_but(own, index.tokens());
    gathered.insert(gathered.end(), own.begin(), own.end());
  }
  Stretches any = united(std::move(gathered));
  return filter.kind == Condition::Kind::kAny ? any : all_but(any, index.tokens());
}

std::optional<std::vector<base::Stretch>> regions_that_fit(const IndexData& index, const Tag& tag,
                                                           const QueryText& source,
                                                           const Context& context) {
  std::optional<Regions> regions = Regions::find(index, tag.name);
  if (!regions && (tag.name == "doc" || tag.name == "text")) regions = Regions::documents(index);
  if (const std::size_t join = tag.name.find('_'); !regions && join != std::string::npos) {
    // To CQP each attribute is a region of its own, as in </u_who>.
    regions = tag.name.starts_with("text_") ? Regions::documents(index)
                                            : Regions::find(index, tag.name.substr(0, join));
    if (regions && !regions->find_attribute(tag.name.substr(join + 1))) return std::nullopt;
  }
  if (!regions) return std::nullopt;
  const RegionTest test = compile(index, *regions, tag.attributes, source, context);
  if (!test) return std::nullopt;
  std::vector<base::Stretch> fitting;
  regions->for_each(
      [&](const Region& region) {
        if (region.tokens.size() > 0 && test(region)) fitting.push_back(region.tokens);
      },
      context);
  sort_by_start(fitting);
  return fitting;
}

void throw_no_region(const IndexData& index, const Tag& tag, const QueryText& source) {
  std::vector<std::string> names{"doc", "s"};
  for (const RegionSchema& region : index.schema().regions) {
    if (region.name != "s") names.push_back(region.name);
  }
  if (std::ranges::count(names, tag.name) > 0) {
    QueryText{source.text, source.name, describe_fields(index)}.fail(
        tag.offset, fmt::format("{} has no such attribute", tag.name));
  }
  QueryText{source.text, source.name, fmt::format("the regions are {}", fmt::join(names, ", "))}
      .fail(tag.offset, fmt::format("the corpus has no region \"{}\"", tag.name));
}

Stretches regions_named(const IndexData& index, const Tag& tag, const QueryText& source,
                        const Context& context) {
  if (tag.name != "s" || tag.has_attributes()) {
    auto regions = regions_that_fit(index, tag, source, context);
    if (!regions) throw_no_region(index, tag, source);
    return outermost(std::move(*regions));
  }
  Stretches sentences;
  for (std::uint64_t begin = 0, end = 1; end <= index.tokens(); ++end) {
    if (end == index.tokens() || index.starts_sentence(end))
      sentences.push_back({std::exchange(begin, end), end});
  }
  return sentences;
}

base::Stretch stretch_at(const Stretches& stretches, std::uint64_t position) {
  const auto found = std::ranges::upper_bound(stretches, position, {}, &base::Stretch::end);
  return found != stretches.end() && found->begin <= position ? *found : base::Stretch();
}

Stretches outermost(std::vector<base::Stretch> regions) {
  std::uint64_t covered = 0;
  std::erase_if(regions, [&](const base::Stretch& region) {
    if (region.begin < covered) return true;
    covered = region.end;
    return false;
  });
  return regions;
}

}  // namespace wordwarp::concord
