#include "stats/lexicon.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/word_table.hpp"
#include "text/collation.hpp"
#include "text/tables/cells.hpp"
#include "text/tokens/normalize.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::stats {
namespace {

template <typename Rank>
base::WordList in_order(const base::WordList& words, const Rank& rank_of) {
  std::vector<std::uint32_t> by_rank(words.size());
  for (std::uint32_t id = 0; id < by_rank.size(); ++id) by_rank[rank_of(id)] = id;
  base::WordList sorted;
  for (const std::uint32_t id : by_rank) sorted.push_back(words[id]);
  return sorted;
}

bool folds_case(const concord::LayerView& layer, const ListOptions& options) {
  return !options.case_sensitive && layer.holds_words();
}

std::string name_for(const concord::LayerView& layer, const ListOptions& options) {
  return fmt::format("{} lowered {} folded {}", layer.prefix(), layer.is_lowered(),
                     folds_case(layer, options));
}

}  // namespace

std::shared_ptr<const Lexicon> Lexicon::of(const concord::IndexData& index,
                                           const ListOptions& options, const Context& context) {
  const auto layer =
      concord::LayerView::require(index, concord::chosen_layer(options.layer, options.layer_name));
  std::string name = name_for(layer, options);
  for (const std::string& word : options.stop_words)
    name += fmt::format(" {}:{}", word.size(), word);
  return index.memo().recall<Lexicon>(name,
                                      [&] { return Lexicon(index, layer, options, context); });
}

Lexicon::Lexicon(const concord::IndexData& index, const concord::LayerView& layer,
                 const ListOptions& options, const Context& context)
    : index_(&index),
      spelling_(layer.spelling()),
      folds_case_(folds_case(layer, options)),
      name_(name_for(layer, options)) {
  if (layer.is_word() && folds_case_) {
    take_types(types_.emplace(index, "", context));
  } else {
    take_values(layer, context);
  }
  // The formats count on it.
  if (std::ranges::count_if(words_.text(), text::is_control) > 0)
    index.file().throw_damaged("its dictionary");
  leave_out(options.stop_words);
}

void Lexicon::take_types(const concord::Alphabet& alphabet) {
  name_ = alphabet.name();
  words_ = index_->all_types();
  ids_ = alphabet.ranks_of_forms();
  if (!alphabet.is_stored_order())
    words_ = in_order(words_, [&](std::uint32_t type) { return alphabet.rank_of_type(type); });
}

void Lexicon::take_values(const concord::LayerView& layer, const Context& context) {
  base::WordTable distinct;
  std::vector<std::uint32_t> ids(layer.values());
  std::string storage;
  for (std::uint32_t id = 0; id < ids.size(); ++id) {
    const std::string_view value = layer.value(id, storage);
    ids[id] = folds_case_ ? distinct.intern(text::fold_case(value)) : distinct.intern(value);
  }
  const std::vector<std::uint32_t> ranks = text::collation_ranks(
      distinct.size(), [&](std::size_t id) { return distinct.words()[id]; }, "", context);
  words_ = in_order(distinct.words(), [&](std::uint32_t id) { return ranks[id]; });
  if (!layer.is_by_form()) by_token_ = layer;
  ids_.resize(by_token_ ? layer.values() : index_->forms());
  for (std::uint32_t i = 0; i < ids_.size(); ++i)
    ids_[i] = ranks[ids[by_token_ ? i : layer.value_of(i)]];
}

void Lexicon::leave_out(std::span<const std::string> stop_words) {
  base::WordTable stopped;
  for (const std::string& word : stop_words) {
    if (!text::is_utf8(word)) throw UsageError("a stop word is not UTF-8");
    stopped.intern(text::fold_case(spell(word)));
  }
  unlisted_.resize((size() + 31) / 32);
  for (std::uint32_t id = 0; id < size(); ++id) {
    const std::string_view word = words_[id];
    if (!word.empty() &&
        (stop_words.empty() || !stopped.find(folds_case_ ? word : text::fold_case(word))))
      continue;
    unlisted_[id / 32] |= 1U << (id % 32);
    lists_all_ = false;
  }
}

std::string Lexicon::spell(std::string_view word) const {
  const std::string normal = text::normalize(word, spelling_);
  return folds_case_ ? text::fold_case(normal) : normal;
}

}  // namespace wordwarp::stats
