#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "concord/index/index_data.hpp"

namespace wordwarp::concord {

/// One layer of an index: a list of values, and a column of their numbers. The column has an entry
/// for each form if the layer is one of `text::kUsualLayers`, which seldom vary for one word, and
/// otherwise for each token. Two numbers may have the same value.
class LayerView {
 public:
  /// A stored layer; `upos` or `tag` for the one that stands for it; or `lc` or `lemma_lc`, which
  /// are the words or the lemmas in lower case; or `lempos`, such as "go-v", and `lempos_lc`.
  static std::optional<LayerView> find(const IndexData& index, std::string_view name);
  /// The same, but it throws if there is none.
  static LayerView require(const IndexData& index, std::string_view name);
  /// What the first word of a contraction is written as.
  static LayerView contractions(const IndexData& index);

  [[nodiscard]] bool is_by_form() const { return is_by_form_; }
  /// Whether it is the word layer itself, whose values give the types.
  [[nodiscard]] bool is_word() const { return is_word_; }
  /// Words were normalised as the text was, and lists fold their case. Tags are as they were read.
  [[nodiscard]] bool holds_words() const { return holds_words_; }
  [[nodiscard]] TextOptions spelling() const {
    return holds_words_ ? index_->text_options() : TextOptions();
  }

  [[nodiscard]] std::uint32_t values() const { return tags_ ? index_->forms() : last_value_ + 1; }
  /// Empty stands for none. `storage` holds it if it had to be spelled anew.
  [[nodiscard]] std::string_view value(std::uint32_t id, std::string& storage) const;
  [[nodiscard]] std::uint32_t value_of(std::uint64_t form_or_position) const {
    return tags_ ? static_cast<std::uint32_t>(form_or_position) : stored_id(form_or_position);
  }
  [[nodiscard]] std::uint32_t value_at(std::uint64_t position) const {
    return value_of(is_by_form_ ? index_->form_at(position) : position);
  }

  /// What its sections' names start with, and the bytes of its column.
  [[nodiscard]] const std::string& prefix() const { return prefix_; }
  [[nodiscard]] std::span<const std::string_view> planes() const { return ids_.planes(); }
  [[nodiscard]] bool is_lowered() const { return is_lowered_; }

 private:
  LayerView(const IndexData& index, const std::string& prefix);

  [[nodiscard]] std::uint32_t stored_id(std::uint64_t place) const {
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(ids_[place], last_value_));
  }

  const IndexData* index_;
  std::string prefix_;
  Column ids_;
  StoredList values_;
  std::uint32_t last_value_;
  bool is_by_form_ = true;
  bool is_word_ = false;
  bool holds_words_ = true;
  bool is_lowered_ = false;
  /// For `lempos`, whose values are numbered as the forms are.
  std::shared_ptr<const LayerView> tags_;
};

/// What the options of a search or a list name: `name` if it is given, and else `layer`.
std::string chosen_layer(Layer layer, const std::string& name);

}  // namespace wordwarp::concord
