#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/word_list.hpp"
#include "concord/index/alphabet.hpp"
#include "concord/index/layer_view.hpp"
#include "stats/word_filter.hpp"
#include "wordwarp/lists.hpp"

namespace wordwarp::stats {

/// What a list counts: the values of one layer, perhaps case-folded, numbered by the alphabet.
class Lexicon {
 public:
  /// The index's memo keeps the last few lexicons.
  static std::shared_ptr<const Lexicon> of(const concord::IndexData& index,
                                           const ListOptions& options, const Context& context);

  [[nodiscard]] const concord::IndexData& index() const { return *index_; }
  /// Lexicons of one name number the tokens alike, whatever their stop words.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// The index's alphabet, if the lexicon's words are the index's types.
  [[nodiscard]] const std::optional<concord::Alphabet>& types() const { return types_; }
  /// The layer, if it has a value for each token.
  [[nodiscard]] const std::optional<concord::LayerView>& by_token() const { return by_token_; }
  /// The word's id for each value of `by_token()`, or for each form if there is no such layer.
  [[nodiscard]] const std::vector<std::uint32_t>& ids() const { return ids_; }

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(words_.size()); }
  [[nodiscard]] const base::WordList& words() const { return words_; }
  [[nodiscard]] std::uint32_t id_at(std::uint64_t position) const {
    return ids_[by_token_ ? by_token_->value_of(position) : index_->form_at(position)];
  }
  /// Like `id_at` for a run of tokens, but faster.
  void ids_from(std::uint64_t position, std::span<std::uint32_t> ids) const {
    look_up(position, ids_.data(), ids);
  }
  /// The same in a table that has an entry for each of `ids()`.
  template <typename Entry>
  void look_up(std::uint64_t position, const Entry* table, std::span<Entry> entries) const {
    if (by_token_) {
      for (Entry& entry : entries) entry = table[by_token_->value_of(position++)];
      return;
    }
    const std::uint32_t last_form = index_->forms() - 1;
    const std::uint32_t* form = &index_->unchecked_forms()[position];
    for (Entry& entry : entries) entry = table[std::min(*form++, last_form)];
  }
  /// Call this after reading that many tokens of the mapped index.
  void note_scanned(std::uint64_t tokens) const {
    index_->file().note_scanned(tokens * sizeof(std::uint32_t));
  }
  /// False for what the filter leaves out, and for the empty value of tokens that have none.
  [[nodiscard]] bool is_listed(std::uint32_t id) const {
    return ((unlisted_[id / 32] >> (id % 32)) & 1U) == 0;
  }
  /// A bit for each word, which is set if the word is not listed.
  [[nodiscard]] std::span<const std::uint32_t> unlisted() const { return unlisted_; }
  [[nodiscard]] bool lists_all() const { return lists_all_; }
  [[nodiscard]] const WordFilter& filter() const { return filter_; }
  [[nodiscard]] const std::string& locale() const { return locale_; }

  /// What one of its words is compared by: "dass" for "daß".
  [[nodiscard]] std::string key_of(std::string_view word) const;
  /// Like `key_of`, for a word from outside the corpus, which must first be normalised.
  [[nodiscard]] std::string spell(std::string_view word) const;
  /// How a list would show such a word.
  [[nodiscard]] std::string shown(std::string_view word) const;

 private:
  Lexicon(const concord::IndexData& index, const concord::LayerView& layer,
          const ListOptions& options, const Context& context);
  void take_types(const concord::Alphabet& alphabet);
  void take_values(const concord::LayerView& layer, const Context& context);
  void take_spellings(const concord::LayerView& layer, const Context& context);
  void leave_out();

  const concord::IndexData* index_;
  TextOptions spelling_;
  bool folds_case_;
  std::string locale_;
  WordFilter filter_;
  std::string name_;
  base::WordList words_;
  std::optional<concord::Alphabet> types_;
  std::optional<concord::LayerView> by_token_;
  std::vector<std::uint32_t> ids_;
  std::vector<std::uint32_t> unlisted_;
  bool lists_all_ = true;
  bool has_stopped_any_ = false;
};

}  // namespace wordwarp::stats
