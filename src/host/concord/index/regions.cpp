#include "concord/index/regions.hpp"

#include <algorithm>

#include "base/context.hpp"
#include "text/unicode.hpp"

namespace wordwarp::concord {

AttributeTable::AttributeTable(const io::Container& file, const std::string& prefix)
    : starts_(file, prefix + "starts"),
      attributes_(file, prefix + "attributes"),
      values_(file, prefix + "ids"),
      texts_(file, prefix + "values") {
  const std::string_view pairs = file.section(prefix + "pairs");
  if (pairs.size() < 8) return;
  attributes_ = Column(pairs, 4, 8);
  values_ = Column(pairs.substr(4), 4, 8);
  start_unit_ = 8;
}

base::Stretch AttributeTable::pairs_of(std::uint64_t region) const {
  return {starts_[region] / start_unit_,
          std::min(starts_[region + 1] / start_unit_, attributes_.size())};
}

std::string_view AttributeTable::value(std::uint64_t region, std::uint64_t attribute) const {
  for (auto [at, end] = pairs_of(region); at < end; ++at) {
    if (attributes_[at] == attribute) return texts_.text(values_[at]);
  }
  return {};
}

void AttributeTable::for_each_value(
    std::uint64_t region, const std::function<void(std::uint64_t, std::string_view)>& visit) const {
  for (auto [at, end] = pairs_of(region); at < end; ++at)
    visit(attributes_[at], texts_.text(values_[at]));
}

Regions Regions::documents(const IndexData& index) {
  const std::string_view starts = index.file().section("documents");
  Regions regions(index, index.schema().fields);
  regions.depths_.push_back({Column(starts, 8, 8), Column(starts.substr(8), 8, 8),
                             AttributeTable(index.file(), "fields.")});
  return regions;
}

std::optional<Regions> Regions::find(const IndexData& index, std::string_view name) {
  const std::vector<RegionSchema>& all = index.schema().regions;
  const auto found = std::ranges::find(all, name, &RegionSchema::name);
  if (found == all.end()) return std::nullopt;
  Regions regions(index, found->attributes);
  for (std::size_t depth = 0; depth < found->depths; ++depth) {
    const std::string prefix = region_prefix(name, depth);
    regions.depths_.push_back({Column(index.file(), prefix + "begins"),
                               Column(index.file(), prefix + "ends"),
                               AttributeTable(index.file(), prefix)});
  }
  return regions;
}

std::optional<std::size_t> Regions::find_attribute(std::string_view name) const {
  auto found = std::ranges::find(attributes_, name);
  const auto folded = [](std::string_view one) { return text::fold_case(one); };
  if (found == attributes_.end()) found = std::ranges::find(attributes_, folded(name), folded);
  return found == attributes_.end() ? std::nullopt : std::optional(found - attributes_.begin());
}

std::uint64_t Regions::size() const {
  std::uint64_t count = 0;
  for (const Depth& depth : depths_) count += depth.ends.size();
  return count;
}

void Regions::for_each(const std::function<void(const Region&)>& visit,
                       const Context& context) const {
  for (const auto& [begins, ends, attributes] : depths_) {
    for (std::uint64_t number = 0; number < ends.size(); ++number) {
      if (number % 1024 == 0) base::throw_if_cancelled(context);
      const base::Stretch tokens{begins[number], ends[number]};
      if (tokens.begin > tokens.end || tokens.end > index_->tokens())
        index_->file().throw_damaged("its regions");
      visit({tokens, number, &attributes});
    }
  }
}

}  // namespace wordwarp::concord
