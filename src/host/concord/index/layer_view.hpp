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
  /// Finds a stored layer, or one of these: `upos` and `tag`, which are other names for stored
  /// layers; `lc` and `lemma_lc`, the words and the lemmas in lower case; `lempos`, such as "go-v",
  /// and `lempos_lc`.
  static std::optional<LayerView> find(const IndexData& index, std::string_view name);
  /// Like `find`, but throws `UsageError` if there is no such layer.
  static LayerView require(const IndexData& index, std::string_view name);
  /// A layer in which the first word of a contraction has the whole contraction's spelling.
  static LayerView contractions(const IndexData& index);

  [[nodiscard]] bool is_by_form() const { return is_by_form_; }
  /// Whether it is the word layer itself, whose values give the types.
  [[nodiscard]] bool is_word() const { return is_word_; }
  /// Whether the values are words or lemmas, which were normalised as the text was and which lists
  /// fold to one case. Tags stay as they were read.
  [[nodiscard]] bool holds_words() const { return holds_words_; }
  [[nodiscard]] TextOptions spelling() const {
    return holds_words_ ? index_->text_options() : TextOptions();
  }

  [[nodiscard]] std::uint32_t values() const { return tags_ ? index_->forms() : last_value_ + 1; }
  /// The value's text, which is empty for "no value". It lies in `storage` if it had to be
  /// respelled.
  [[nodiscard]] std::string_view value(std::uint32_t id, std::string& storage) const;
  [[nodiscard]] std::uint32_t value_of(std::uint64_t form_or_position) const {
    return tags_ ? static_cast<std::uint32_t>(form_or_position) : stored_id(form_or_position);
  }
  [[nodiscard]] std::uint32_t value_at(std::uint64_t position) const {
    return value_of(is_by_form_ ? index_->form_at(position) : position);
  }

  /// The prefix of the layer's section names, and the bytes of its column.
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
  /// Only `lempos` has this layer of tags. Its values are numbered as the forms are.
  std::shared_ptr<const LayerView> tags_;
};

/// The name of the layer that some options choose: `name` if it is given, and else that of `layer`.
std::string chosen_layer(Layer layer, const std::string& name);

}  // namespace wordwarp::concord
