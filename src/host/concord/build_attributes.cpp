#include "concord/build_attributes.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "text/normalize.hpp"
#include "text/unicode.hpp"

namespace wordwarp::concord {
namespace {

void append_value(const FormKey& form, Attribute attribute, const TextOptions& options,
                  base::WordList& values) {
  const std::string_view contraction = form.starts_contraction ? form.token : "";
  const std::string_view value =
      attribute == kContraction ? contraction : form.labels.at(attribute);
  if (attribute == kPosValue) {
    values.push_back(text::to_nfc(value));
  } else if (!options.lowercase && !options.zero_digits && text::is_ascii(value)) {
    values.push_back(value);
  } else {
    values.push_back(text::normalize(value, options));
  }
}

}  // namespace

AttributeBuilder::Values AttributeBuilder::number(const Dictionary& dictionary, Attribute attribute,
                                                  const TextOptions& options) {
  constexpr std::size_t kAtOnce = 64;  // So that their cache misses overlap.
  base::WordTable table;
  std::vector<std::uint32_t> of_form(dictionary.forms.size());
  base::WordList values;
  std::array<base::WordTable::Key, kAtOnce> keys;
  for (std::size_t first = 0; first < of_form.size(); first += kAtOnce) {
    const std::size_t count = std::min(kAtOnce, of_form.size() - first);
    values.clear();
    for (std::size_t i = 0; i < count; ++i)
      append_value(dictionary.form(first + i), attribute, options, values);
    values.push_back(std::string_view("                ", base::WordTable::kKeyPadding));
    for (std::size_t i = 0; i < count; ++i)
      table.prefetch(keys[i] = base::WordTable::padded_key(values[i]));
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
