#include "stats/lexicon.hpp"

#include <algorithm>

#include "base/word_table.hpp"
#include "text/cells.hpp"
#include "text/collation.hpp"
#include "text/normalize.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::stats {

Lexicon::Lexicon(const concord::IndexData& index, const ListOptions& options,
                 const Context& context)
    : index_(&index),
      spelling_(options.layer == Layer::kPos ? TextOptions() : index.text_options()),
      folds_case_(!options.case_sensitive && options.layer != Layer::kPos),
      is_types_(options.layer == Layer::kWord && folds_case_),
      id_of_form_(index.forms()) {
  if (is_types_) {
    words_ = index.all_types();
    for (std::uint32_t form = 0; form < index.forms(); ++form)
      id_of_form_[form] = index.type_of(form);
  } else {
    take_values(index.layer(options.layer), context);
  }
  // The formats count on it.
  if (std::ranges::count_if(words_.text(), text::is_control) > 0)
    index.file().throw_damaged("its dictionary");
  leave_out(options.stop_words);
}

void Lexicon::take_values(const concord::AttributeView& layer, const Context& context) {
  base::WordTable distinct;
  std::vector<std::uint32_t> ids(layer.values());
  for (std::uint32_t value = 0; value < ids.size(); ++value)
    ids[value] =
        distinct.intern(folds_case_ ? text::fold_case(layer.value(value)) : layer.value(value));
  const std::vector<std::uint32_t> ranks = text::collation_ranks(
      distinct.size(), [&](std::size_t id) { return distinct.words()[id]; }, "", context);
  std::vector<std::uint32_t> by_rank(ranks.size());
  for (std::uint32_t id = 0; id < ranks.size(); ++id) by_rank[ranks[id]] = id;
  for (const std::uint32_t id : by_rank) words_.push_back(distinct.words()[id]);
  for (std::uint32_t form = 0; form < id_of_form_.size(); ++form)
    id_of_form_[form] = ranks[ids[layer.value_of(form)]];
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
  const std::uint32_t* id_of_form = id_of_form_.data();
  const std::uint32_t last_form = index_->forms() - 1;
  std::ranges::transform(index_->unchecked_forms().subspan(position, ids.size()), ids.begin(),
                         [=](std::uint32_t form) { return id_of_form[std::min(form, last_form)]; });
}

std::string Lexicon::spell(std::string_view word) const {
  const std::string normal = text::normalize(word, spelling_);
  return folds_case_ ? text::fold_case(normal) : normal;
}

}  // namespace wordwarp::stats
