#include "stats/lexicon.hpp"

#include <algorithm>

#include "base/word_table.hpp"
#include "text/collation.hpp"
#include "text/tables/cells.hpp"
#include "text/tokens/normalize.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::stats {
namespace {

base::WordList in_order(const base::WordList& words, std::span<const std::uint32_t> ranks) {
  std::vector<std::uint32_t> by_rank(ranks.size());
  for (std::uint32_t id = 0; id < ranks.size(); ++id) by_rank[ranks[id]] = id;
  base::WordList sorted;
  for (const std::uint32_t id : by_rank) sorted.push_back(words[id]);
  return sorted;
}

}  // namespace

Lexicon::Lexicon(const concord::IndexData& index, const ListOptions& options,
                 const Context& context)
    : index_(&index) {
  const auto layer =
      concord::LayerView::require(index, concord::chosen_layer(options.layer, options.layer_name));
  spelling_ = layer.spelling();
  folds_case_ = !options.case_sensitive && layer.holds_words();
  is_types_ = layer.is_word() && folds_case_;
  if (is_types_) {
    take_types();
  } else {
    take_values(layer, context);
  }
  // The formats count on it.
  if (std::ranges::count_if(words_.text(), text::is_control) > 0)
    index.file().throw_damaged("its dictionary");
  leave_out(options.stop_words);
}

void Lexicon::take_types() {
  words_ = index_->all_types();
  type_ranks_ = index_->type_ranks();
  ids_.resize(index_->forms());
  for (std::uint32_t form = 0; form < ids_.size(); ++form)
    ids_[form] = id_of_type(index_->type_of(form));
  if (!type_ranks_.empty()) words_ = in_order(words_, type_ranks_);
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
  words_ = in_order(distinct.words(), ranks);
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
  unlisted_.resize(size());
  for (std::uint32_t id = 0; id < size(); ++id) {
    const std::string_view word = words_[id];
    if (!word.empty() &&
        (stop_words.empty() || !stopped.find(folds_case_ ? word : text::fold_case(word))))
      continue;
    unlisted_[id] = true;
    lists_all_ = false;
  }
}

void Lexicon::ids_from(std::uint64_t position, std::span<std::uint32_t> ids) const {
  if (by_token_) {
    for (std::uint32_t& id : ids) id = id_at(position++);
    return;
  }
  const std::uint32_t* id_of_form = ids_.data();
  const std::uint32_t last_form = index_->forms() - 1;
  std::ranges::transform(index_->unchecked_forms().subspan(position, ids.size()), ids.begin(),
                         [=](std::uint32_t form) { return id_of_form[std::min(form, last_form)]; });
}

std::string Lexicon::spell(std::string_view word) const {
  const std::string normal = text::normalize(word, spelling_);
  return folds_case_ ? text::fold_case(normal) : normal;
}

}  // namespace wordwarp::stats
