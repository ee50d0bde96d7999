#include "concord/query/field_values.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "text/collation.hpp"

namespace wordwarp::concord {

FieldValues::FieldValues(const Field& field, const Context& context) {
  values_.intern("");
  std::vector<Run> regions;
  field.regions().for_each(
      [&](const Region& region) {
        const std::string_view value = field.value(region);
        if (!value.empty() && region.tokens.size() > 0)
          regions.push_back({region.tokens, values_.intern(value)});
      },
      context);
  // The regions came from the outermost inwards, and those with one start must keep that order.
  std::ranges::stable_sort(regions, {}, [](const Run& run) { return run.tokens.begin; });

  std::vector<Run> open;
  std::uint64_t done = 0;
  const auto advance_to = [&](std::uint64_t position) {
    for (; !open.empty(); open.pop_back()) {
      const std::uint64_t end = std::min(open.back().tokens.end, position);
      if (done < end) runs_.push_back({{std::exchange(done, end), end}, open.back().value});
      if (open.back().tokens.end > position) break;
    }
    done = position;
  };
  for (const Run& region : regions) {
    advance_to(region.tokens.begin);
    open.push_back(region);
  }
  advance_to(UINT64_MAX);
}

std::uint32_t FieldValues::value_at(std::uint64_t position) const {
  const auto found =
      std::ranges::upper_bound(runs_, position, {}, [](const Run& run) { return run.tokens.end; });
  return found != runs_.end() && found->tokens.begin <= position ? found->value : 0;
}

TypedValues FieldValues::typed() const {
  TypedValues all;
  for (std::size_t id = 1; id < values().size(); ++id) all.add(values()[id]);
  return all;
}

std::vector<std::uint32_t> FieldValues::ranks(const std::string& locale,
                                              const Context& context) const {
  std::vector<std::uint32_t> places = text::collation_ranks(
      values().size(), [&](std::size_t id) { return values()[id]; }, locale, context);
  const TypedValues all = typed();
  const FieldType type = all.type();
  if (type != FieldType::kNumber && type != FieldType::kDate) return places;
  const TypedValues::Reading reading =
      (type == FieldType::kNumber ? all.as_numbers() : all.as_dates()).readings[0];
  std::vector<std::tuple<double, std::uint32_t, std::uint32_t>> order;
  for (std::uint32_t id = 0; id < places.size(); ++id) {
    const double size = all.read(values()[id], reading);
    order.emplace_back(std::isnan(size) ? -HUGE_VAL : size, places[id], id);
  }
  std::ranges::sort(order);
  for (std::uint32_t place = 0; place < order.size(); ++place)
    places[std::get<2>(order[place])] = place;
  return places;
}

}  // namespace wordwarp::concord
