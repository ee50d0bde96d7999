#include "concord/build_attributes.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "text/normalize.hpp"
#include "text/unicode.hpp"

namespace wordwarp::concord {
namespace {

/// `storage` holds it if it had to be spelled anew.
std::string_view value_of(const FormKey& form, Attribute attribute, const TextOptions& options,
                          std::string& storage) {
  const std::string_view contraction = form.starts_contraction ? form.token : "";
  const std::string_view value =
      attribute == kContraction ? contraction : form.labels.at(attribute);
  if (attribute == kPosValue) return storage = text::to_nfc(value);
  if (options.lowercase || options.zero_digits || !text::is_ascii(value))
    return storage = text::normalize(value, options);
  return value;
}

}  // namespace

AttributeBuilder::Values AttributeBuilder::number(const Dictionary& dictionary, Attribute attribute,
                                                  const TextOptions& options) {
  constexpr std::size_t kAtOnce = 64;  // So that their cache misses overlap.
  base::WordTable table;
  std::vector<std::uint32_t> of_form(dictionary.forms.size());
  std::array<std::string, kAtOnce> storage;
  std::array<std::string_view, kAtOnce> values;
  std::array<base::WordTable::Key, kAtOnce> keys;
  for (std::size_t first = 0; first < of_form.size(); first += kAtOnce) {
    const std::size_t count = std::min(kAtOnce, of_form.size() - first);
    // Each later form has a byte or more.
    const bool is_padded = first + count + base::WordTable::kKeyPadding <= of_form.size();
    for (std::size_t i = 0; i < count; ++i) {
      values[i] = value_of(dictionary.form(first + i), attribute, options, storage[i]);
      const bool is_in_forms = !values[i].empty() && values[i].data() != storage[i].data();
      table.prefetch(keys[i] = is_padded && is_in_forms ? base::WordTable::padded_key(values[i])
                                                        : base::WordTable::key_of(values[i]));
    }
    for (std::size_t i = 0; i < count; ++i) of_form[first + i] = table.intern(values[i], keys[i]);
  }
  if (attribute != kWordValue && table.words().text_bytes() == 0) return {};
  return {std::move(table).take_words(), std::move(of_form)};
}

void AttributeBuilder::build(const Dictionary& dictionary, const TextOptions& options) {
  for (std::size_t id = 0; id < dictionary.forms.size() && !has_given_tokens_; ++id)
    has_given_tokens_ = FormKey::has_labels(dictionary.forms[id]);
  for (const Attribute attribute : {kWordValue, kLemmaValue, kPosValue, kContraction}) {
    if (attribute == kWordValue || has_given_tokens_)
      values_.at(attribute) = number(dictionary, attribute, options);
  }
}

void AttributeBuilder::write_and_free(io::ContainerWriter& out) {
  for (const Values& values : std::exchange(values_, {})) {
    out.add_section(base::bytes_of(values.of_form));
    write_list(values.list, out);
  }
}

}  // namespace wordwarp::concord
