#include "concord/lines/details.hpp"

#include <algorithm>

#include "concord/index/spellings.hpp"
#include "concord/lines/lines.hpp"
#include "text/collation.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::concord {
namespace {

Detail find_detail(const IndexData& index, const std::string& name, const Context& context) {
  Detail detail{name, LayerView::find(index, name)};
  if (!detail.layer) detail.field.emplace(Field::named(index, name, "--show", context), context);
  return detail;
}

std::vector<std::uint32_t> ranks_of(const LayerView& layer, const std::string& locale,
                                    const Context& context) {
  base::WordTable distinct;
  distinct.intern("");
  std::vector<std::uint32_t> ids(layer.values());
  std::string storage;
  for (std::uint32_t id = 0; id < ids.size(); ++id)
    ids[id] = distinct.intern(layer.value(id, storage));
  const std::vector<std::uint32_t> ranks = text::collation_ranks(
      distinct.size(), [&](std::size_t id) { return distinct.words()[id]; }, locale, context);
  for (std::uint32_t& id : ids) id = ranks[id];
  return ids;
}

std::string describe_details(const IndexData& index) {
  return describe_fields(index) + ", and " + index.describe_layers();
}

}  // namespace

void Detail::spell(base::Stretch tokens, std::string& out) const {
  out = field ? field->values()[field->value_at(tokens.begin)] : "";
  std::string storage;
  for (std::uint64_t at = tokens.begin; layer && at < tokens.end; ++at) {
    const std::string_view value = layer->value(layer->value_at(at), storage);
    // In a node of several tokens, an underscore stands for a missing value.
    out.append(at > tokens.begin ? " " : "")
        .append(value.empty() && tokens.size() > 1 ? "_" : value);
  }
  out.resize(copy_flattened(out, out.data()) - out.data());
}

bool Detail::has_only_integers() const {
  for (std::size_t id = 1; field && id < field->values().size(); ++id) {
    if (!is_plain_integer(field->values()[id])) return false;
  }
  return field.has_value();
}

Details::Details(const IndexData& index, const Ordering& ordering, const std::string& locale,
                 const Context& context) {
  for (const std::string& name : ordering.shown) {
    if (name == "document" || std::ranges::count(shown, name, &Detail::name) > 0) continue;
    try {
      shown.push_back(find_detail(index, name, context));
    } catch (const QueryError&) {
      throw UsageError("--show: the corpus has no \"" + name + "\"; " + describe_details(index));
    }
  }
  for (const SortKey& key : parse_sort_keys(ordering.keys, 1)) {
    if (key.kind != SortKey::Kind::kNamed) continue;
    if (key.has_place) LayerView::require(index, key.name);
    if (std::ranges::count(sorted, key.name, &Detail::name) > 0) continue;
    try {
      sorted.push_back(find_detail(index, key.name, context));
    } catch (const QueryError&) {
      throw_no_key(key, describe_details(index));
    }
    Detail& own = sorted.back();
    if (own.layer) own.ranks = ranks_of(*own.layer, locale, context);
    if (own.field) own.ranks = own.field->ranks(locale, context);
  }
}

}  // namespace wordwarp::concord
