#include "concord/index/layer_view.hpp"

#include <fmt/core.h>
#include <array>

#include "base/word_table.hpp"
#include "text/annotated/labels.hpp"
#include "text/option_names.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/options.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::concord {
namespace {

/// Sketch Engine's letters for English, by how a universal, Penn or BNC tag starts.
char letter_of(std::string_view tag) {
  constexpr std::array<std::pair<std::string_view, char>, 23> kLetters{
      {{"NUM", 'm'},    {"CD", 'm'},  {"N", 'n'},   {"PROPN", 'n'}, {"SUBST", 'n'}, {"V", 'v'},
       {"AUX", 'v'},    {"MD", 'v'},  {"ADJ", 'j'}, {"JJ", 'j'},    {"ADV", 'a'},   {"RB", 'a'},
       {"PRON", 'd'},   {"PRP", 'd'}, {"PP", 'd'},  {"ADP", 'i'},   {"PREP", 'i'},  {"INTJ", 'x'},
       {"INTERJ", 'x'}, {"IN", 'i'},  {"CC", 'c'},  {"SCONJ", 'c'}, {"CONJ", 'c'}}};
  for (const auto& [start, letter] : kLetters) {
    if (tag.starts_with(start)) return letter;
  }
  return 'x';
}

}  // namespace

LayerView::LayerView(const IndexData& index, const std::string& prefix)
    : index_(&index),
      prefix_(prefix),
      ids_(index.file(), prefix + "ids"),
      values_(index.file(), prefix + "values"),
      last_value_(static_cast<std::uint32_t>(values_.size() - 1)) {
  if (values_.size() - 1 >= base::WordTable::kMaxWords) index.file().throw_damaged("its layers");
}

std::optional<LayerView> LayerView::find(const IndexData& index, std::string_view name) {
  std::string stored = text::to_lower(printable(name));
  if (!index.has_layer(stored) && (stored == "lempos" || stored == "lempos_lc")) {
    std::optional<LayerView> lemmas = find(index, stored == "lempos" ? "lemma" : "lemma_lc");
    if (!lemmas || !index.has_layer("pos")) return std::nullopt;
    lemmas->tags_ = std::make_shared<LayerView>(require(index, "pos"));
    lemmas->prefix_ = layer_prefix("lempos");
    return lemmas;
  }
  const bool is_lowered = !index.has_layer(stored) && (stored == "lc" || stored == "lemma_lc");
  if (is_lowered) stored = stored == "lc" ? "word" : "lemma";
  if (!index.has_layer(stored) && (stored == "tag" || stored == "upos"))
    stored = stored == "tag" && index.has_layer("xpos") ? "xpos" : "pos";
  if (!index.has_layer(stored)) return std::nullopt;
  LayerView layer(index, layer_prefix(stored));
  layer.is_by_form_ = std::ranges::count(text::kUsualLayers, stored) > 0;
  layer.is_word_ = stored == "word" && !is_lowered;
  layer.holds_words_ = stored == "word" || stored == "lemma";
  layer.is_lowered_ = is_lowered;
  return layer;
}

LayerView LayerView::require(const IndexData& index, std::string_view name) {
  if (const std::optional<LayerView> layer = find(index, name)) return *layer;
  throw UsageError(
      fmt::format("the corpus has no {} layer; {}", printable(name), index.describe_layers()));
}

LayerView LayerView::contractions(const IndexData& index) {
  return {index, std::string(kContractionsPrefix)};
}

std::string_view LayerView::value(std::uint32_t id, std::string& storage) const {
  std::string_view stored = values_.text(tags_ ? stored_id(id) : id);
  if (tags_ && !stored.empty()) {
    const char letter = letter_of(tags_->value(tags_->value_of(id), storage));
    stored = storage = fmt::format("{}-{}", stored, letter);
  }
  if (!is_lowered_) return stored;
  storage = text::to_lower(stored);
  if (!text::is_ascii(storage)) storage = text::to_nfc(storage);
  return storage;
}

std::string chosen_layer(Layer layer, const std::string& name) {
  return name.empty() ? name_of(text::layer_names(), layer) : name;
}

}  // namespace wordwarp::concord
