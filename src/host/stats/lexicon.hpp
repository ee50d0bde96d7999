#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/word_list.hpp"
#include "concord/index/layer_view.hpp"
#include "wordwarp/lists.hpp"

namespace wordwarp::stats {

/// What a list counts: the values of one layer, perhaps case-folded, numbered by the alphabet.
class Lexicon {
 public:
  Lexicon(const concord::IndexData& index, const ListOptions& options, const Context& context);

  /// Null unless its words are the types of that index.
  [[nodiscard]] const concord::IndexData* index_of_types() const {
    return is_types_ ? index_ : nullptr;
  }
  [[nodiscard]] std::uint32_t id_of_type(std::uint32_t type) const {
    return type_ranks_.empty() ? type : type_ranks_[type];
  }
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(words_.size()); }
  [[nodiscard]] const base::WordList& words() const { return words_; }
  [[nodiscard]] std::uint32_t id_at(std::uint64_t position) const {
    return ids_[by_token_ ? by_token_->value_of(position) : index_->form_at(position)];
  }
  /// Many at once, which is faster.
  void ids_from(std::uint64_t position, std::span<std::uint32_t> ids) const;
  /// After going through so much of the text.
  void note_scanned(std::uint64_t tokens) const {
    index_->file().note_scanned(tokens * sizeof(std::uint32_t));
  }
  /// False for stop words, and for the empty value of tokens that have none.
  [[nodiscard]] bool is_listed(std::uint32_t id) const { return !unlisted_[id]; }
  [[nodiscard]] bool lists_all() const { return lists_all_; }

  /// A word from elsewhere, as it would be spelled here.
  [[nodiscard]] std::string spell(std::string_view word) const;

 private:
  void take_types();
  void take_values(const concord::LayerView& layer, const Context& context);
  void leave_out(std::span<const std::string> stop_words);

  const concord::IndexData* index_;
  TextOptions spelling_;
  bool folds_case_ = false;
  bool is_types_ = false;
  base::WordList words_;
  std::vector<std::uint32_t> type_ranks_;
  /// The layer, if it has a value for each token.
  std::optional<concord::LayerView> by_token_;
  /// For each of its values then, and otherwise for each form.
  std::vector<std::uint32_t> ids_;
  std::vector<bool> unlisted_;
  bool lists_all_ = true;
};

}  // namespace wordwarp::stats
