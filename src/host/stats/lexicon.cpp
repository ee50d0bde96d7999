#include "stats/lexicon.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/word_table.hpp"
#include "stats/usual_spellings.hpp"
#include "text/collation.hpp"
#include "text/tables/cells.hpp"
#include "text/tokens/normalize.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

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
  return fmt::format("{} lowered {} folded {} in {}", layer.prefix(), layer.is_lowered(),
                     folds_case(layer, options), options.locale);
}

}  // namespace

std::shared_ptr<const Lexicon> Lexicon::of(const concord::IndexData& index,
                                           const ListOptions& options, const Context& context) {
  const auto layer =
      concord::LayerView::require(index, concord::chosen_layer(options.layer, options.layer_name));
  ListOptions settled = options;
  settled.locale = index.settle_locale(options.locale, context);
  std::string name = name_for(layer, settled);
  for (const std::string& word : options.stop_words)
    name += fmt::format(" {}:{}", word.size(), word);
  name += " fitting " + options.pattern;
  auto lexicon =
      index.memo().recall<Lexicon>(name, [&] { return Lexicon(index, layer, settled, context); });
  if (!options.stop_words.empty() && !lexicon->has_stopped_any_) {
    tell(context, Severity::kWarning,
         fmt::format(
             R"(the stop list leaves nothing out: the corpus has none of its {}, such as "{}")",
             count_of(options.stop_words.size(), "word"), printable(options.stop_words[0])));
  }
  return lexicon;
}

Lexicon::Lexicon(const concord::IndexData& index, const concord::LayerView& layer,
                 const ListOptions& options, const Context& context)
    : index_(&index),
      spelling_(layer.spelling()),
      folds_case_(folds_case(layer, options)),
      locale_(options.locale),
      filter_(options, spelling_, folds_case_),
      name_(name_for(layer, options)) {
  if (layer.is_word() && folds_case_ && !text::has_dotless_i(locale_)) {
    take_types(types_.emplace(index, locale_, context));
  } else {
    take_values(layer, context);
  }
  if (folds_case_) take_spellings(layer, context);
  // The output formats rely on labels that have no control character.
  if (std::ranges::count_if(words_.text(), text::is_control) > 0)
    index.file().throw_damaged("its dictionary");
  leave_out();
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
    ids[id] =
        folds_case_ ? distinct.intern(text::fold_case(value, locale_)) : distinct.intern(value);
  }
  const std::vector<std::uint32_t> ranks = text::collation_ranks(
      distinct.size(), [&](std::size_t id) { return distinct.words()[id]; }, locale_, context);
  words_ = in_order(distinct.words(), [&](std::uint32_t id) { return ranks[id]; });
  if (!layer.is_by_form()) by_token_ = layer;
  ids_.resize(by_token_ ? layer.values() : index_->forms());
  for (std::uint32_t i = 0; i < ids_.size(); ++i)
    ids_[i] = ranks[ids[by_token_ ? i : layer.value_of(i)]];
}

void Lexicon::take_spellings(const concord::LayerView& layer, const Context& context) {
  const auto usual = usual_spellings(*this, layer, context);
  if (usual.empty()) return;
  // Few words are respelled, so the text between them is copied whole.
  std::string text;
  std::vector<std::uint64_t> offsets = words_.offsets();
  std::uint32_t done = 0;
  const auto copy_up_to = [&](std::uint32_t end) {
    const std::uint64_t from = offsets[done];
    const std::uint64_t shift = text.size() - from;
    text.append(words_.text().substr(from, offsets[end] - from));
    for (; done <= end; ++done) offsets[done] += shift;
  };
  for (const auto& [id, spelling] : usual) {
    copy_up_to(id);
    text += spelling;
  }
  copy_up_to(size());
  words_ = {std::move(text), std::move(offsets)};
}

void Lexicon::leave_out() {
  unlisted_.resize((size() + 31) / 32);
  for (std::uint32_t id = 0; id < size(); ++id) {
    if (filter_.lists(words_[id])) continue;
    has_stopped_any_ = has_stopped_any_ || filter_.is_stopped(words_[id]);
    unlisted_[id / 32] |= 1U << (id % 32);
    lists_all_ = false;
  }
}

std::string Lexicon::key_of(std::string_view word) const {
  return folds_case_ ? text::fold_case(word, locale_) : std::string(word);
}

std::string Lexicon::shown(std::string_view word) const {
  const std::string normal = text::normalize(word, spelling_);
  return folds_case_ ? text::to_lower(normal, locale_) : normal;
}

std::string Lexicon::spell(std::string_view word) const {
  return key_of(text::normalize(word, spelling_));
}

}  // namespace wordwarp::stats
