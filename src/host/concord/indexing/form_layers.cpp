#include "concord/indexing/form_layers.hpp"

#include <algorithm>
#include <utility>

#include "base/word_table.hpp"
#include "text/tokens/normalize.hpp"
#include "text/unicode.hpp"

namespace wordwarp::concord {
namespace {

constexpr std::size_t kContractions = text::kUsualLayers.size();

/// The form's value on the layer. It lies in `storage` if it had to be respelled.
std::string_view value_of(const FormKey& form, std::size_t layer, const TextOptions& options,
                          std::string& storage) {
  const std::string_view contraction = form.starts_contraction ? form.token : "";
  const std::string_view value = layer == kContractions ? contraction : form.labels.at(layer);
  if (layer == text::kPosLayer || layer == text::kFeatsLayer) return storage = text::to_nfc(value);
  if (options.lowercase || options.zero_digits || !text::is_ascii(value))
    return storage = text::normalize(value, options);
  return value;
}

}  // namespace

FormLayers::Values FormLayers::number(const Dictionary& dictionary, std::size_t layer,
                                      const TextOptions& options) {
  constexpr std::size_t kAtOnce = 64;  // Their cache misses overlap.
  base::WordTable table;
  table.intern("");
  std::vector<std::uint32_t> of_form(dictionary.forms.size());
  std::array<std::string, kAtOnce> storage;
  std::array<std::string_view, kAtOnce> values;
  std::array<base::WordTable::Key, kAtOnce> keys;
  for (std::size_t first = 0; first < of_form.size(); first += kAtOnce) {
    const std::size_t count = std::min(kAtOnce, of_form.size() - first);
    // A padded key may read past its value. Later forms, of a byte or more each, are the padding.
    const bool is_padded = first + count + base::WordTable::kKeyPadding <= of_form.size();
    for (std::size_t i = 0; i < count; ++i) {
      values[i] = value_of(dictionary.form(first + i), layer, options, storage[i]);
      const bool is_in_forms = !values[i].empty() && values[i].data() != storage[i].data();
      table.prefetch(keys[i] = is_padded && is_in_forms ? base::WordTable::padded_key(values[i])
                                                        : base::WordTable::key_of(values[i]));
    }
    for (std::size_t i = 0; i < count; ++i) of_form[first + i] = table.intern(values[i], keys[i]);
  }
  if (layer != text::kWordLayer && table.size() == 1) return {};
  return {std::move(table).take_words(), std::move(of_form)};
}

void FormLayers::build(const Dictionary& dictionary, const TextOptions& options) {
  for (std::size_t id = 0; id < dictionary.forms.size() && !has_given_tokens_; ++id)
    has_given_tokens_ = FormKey::has_labels(dictionary.forms[id]);
  for (std::size_t layer = 0; layer < (has_given_tokens_ ? values_.size() : 1); ++layer)
    values_.at(layer) = number(dictionary, layer, options);
}

void FormLayers::write_and_free(SegmentWriter& out) {
  out.schema.has_given_tokens = out.schema.has_given_tokens || has_given_tokens_;
  for (std::size_t layer = 0; layer < values_.size(); ++layer) {
    const Values values = std::exchange(values_.at(layer), {});
    if (values.of_form.empty()) continue;
    std::string prefix(kContractionsPrefix);
    if (layer == kContractions) {
      out.schema.has_contractions = true;
    } else {
      prefix = layer_prefix(text::kUsualLayers.at(layer));
      out.add_layer_name(text::kUsualLayers.at(layer));
    }
    out.write_layer(prefix, values.list, out.first_form(), values.of_form);
  }
}

}  // namespace wordwarp::concord
