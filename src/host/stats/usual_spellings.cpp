#include "stats/usual_spellings.hpp"

#include <algorithm>
#include <set>

#include "base/pages.hpp"
#include "concord/index/postings.hpp"
#include "concord/query/token_test.hpp"
#include "sync/communicator.hpp"
#include "text/unicode.hpp"

namespace wordwarp::stats {
namespace {

using Counts = std::map<std::string, std::uint64_t>;

/// Counts the tokens of each wanted entry. An entry is a form, or a value if the layer is by token.
std::vector<std::uint64_t> count_entries(const concord::IndexData& index,
                                         const concord::LayerView& layer,
                                         std::span<const std::uint32_t> wanted, std::size_t entries,
                                         const Context& context) {
  base::PageArray<std::uint64_t> all(entries);
  const auto add = [&](std::uint64_t at) {
    ++all[layer.is_by_form() ? index.form_at(at) : layer.value_of(at)];
  };
  if (layer.is_word()) {
    std::set<std::uint32_t> types;
    for (const std::uint32_t form : wanted) types.insert(index.type_of(form));
    std::vector<std::uint64_t> positions;
    const base::Stretch blocks = sync::own_share({0, index.blocks()}, context);
    for (std::uint64_t block = blocks.begin; block < blocks.end; ++block, positions.clear()) {
      for (const std::uint32_t type : types) append_occurrences(index, block, type, positions);
      std::ranges::for_each(positions, add);
      index.file().note_scanned(index.tokens_of_block(block).size() * sizeof(std::uint32_t));
    }
  } else {
    const base::Stretch tokens = sync::own_share({0, index.tokens()}, context);
    for (std::uint64_t at = tokens.begin; at < tokens.end; ++at) add(at);
  }
  std::vector<std::uint64_t> counts(wanted.size());
  std::ranges::transform(wanted, counts.begin(), [&](std::uint32_t entry) { return all[entry]; });
  sync::add_across_ranks(context, counts);
  return counts;
}

}  // namespace

std::map<std::uint32_t, std::string> usual_spellings(const Lexicon& folded,
                                                     const concord::LayerView& layer,
                                                     const Context& context) {
  const concord::IndexData& index = folded.index();
  const std::vector<std::uint32_t>& ids = folded.ids();
  const std::optional<concord::Alphabet>& types = folded.types();
  const auto value_of = [&](std::uint32_t entry) {
    return layer.is_by_form() ? layer.value_of(entry) : entry;
  };
  const auto spelling_of = [&](std::uint32_t entry) {
    std::string storage;
    return text::to_nfc(text::to_lower(layer.value(value_of(entry), storage), folded.locale()));
  };
  const std::vector<std::uint32_t> odd = select_values(layer, text::folds_past_lower_case, context);
  if (std::ranges::all_of(odd, std::logical_not())) return {};
  std::vector<bool> is_respelled(folded.size());
  if (types) {
    // This spares a look at every form's value.
    std::string storage;
    for (std::uint32_t id = 0; id < layer.values(); ++id) {
      if (!concord::has_bit(odd, id)) continue;
      if (const auto type = index.find_type(text::fold_case(layer.value(id, storage))))
        is_respelled[types->rank_of_type(*type)] = true;
    }
  }
  for (std::uint32_t entry = 0; !types && entry < ids.size(); ++entry) {
    if (concord::has_bit(odd, value_of(entry))) is_respelled[ids[entry]] = true;
  }

  std::map<std::uint32_t, Counts> words;
  std::vector<std::uint32_t> entries;
  for (std::uint32_t entry = 0; entry < ids.size(); ++entry) {
    if (!is_respelled[ids[entry]]) continue;
    words[ids[entry]].emplace(spelling_of(entry), 0);
    entries.push_back(entry);
  }
  std::erase_if(entries, [&](std::uint32_t entry) { return words[ids[entry]].size() == 1; });
  if (!entries.empty()) {
    const auto counts = count_entries(index, layer, entries, ids.size(), context);
    for (std::size_t i = 0; i < entries.size(); ++i)
      words[ids[entries[i]]][spelling_of(entries[i])] += counts[i];
  }
  std::map<std::uint32_t, std::string> usual;
  for (const auto& [id, counts] : words)
    usual.emplace(id, std::ranges::max_element(counts, {}, &Counts::value_type::second)->first);
  return usual;
}

}  // namespace wordwarp::stats
