#include "concord/index_data.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <cstring>

#include "base/bytes.hpp"
#include "base/word_table.hpp"
#include "text/option_names.hpp"
#include "text/tokenizer.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::concord {

using base::values_in;

std::size_t home_slot(std::string_view type, std::size_t slots) {
  return XXH3_64bits(type.data(), type.size()) % slots;
}

AttributeView::AttributeView(const IndexData& index, Attribute attribute)
    : index_(&index),
      offsets_(static_cast<Section>(kAttributes + (3 * attribute) + 1)),
      value_of_form_(values_in<std::uint32_t>(index.file().section(offsets_ - 1))) {
  const std::size_t last = values_in<std::uint64_t>(index.file().section(offsets_)).size() - 2;
  if (value_of_form_.size() != index.forms() || last >= base::WordTable::kMaxWords)
    index.file().throw_damaged("its layers");
  last_value_ = static_cast<std::uint32_t>(last);
}

std::string_view AttributeView::value(std::uint32_t id) const {
  return index_->text(offsets_, static_cast<Section>(offsets_ + 1), id);
}

IndexData::IndexData(const std::string& path)
    : file_(path, kIndexKind, kSectionCount),
      settings_(values_in<std::uint64_t>(file_.section(kSettings))),
      form_of_token_(values_in<std::uint32_t>(file_.section(kFormOfToken))),
      records_(values_in<FormRecord>(file_.section(kFormRecords))),
      type_of_form_(values_in<std::uint32_t>(file_.section(kTypeOfForm))),
      document_starts_(values_in<std::uint64_t>(file_.section(kDocumentStarts))),
      sentence_bits_(values_in<std::uint64_t>(file_.section(kSentenceBits))),
      has_contractions_(has(kContraction)) {
  const std::size_t last_form = records_.size() - 1;
  const std::size_t last_type = values_in<std::uint64_t>(file_.section(kTypeOffsets)).size() - 2;
  if (settings_.size() < kSettingCount || setting(kSegmentTokens) == 0 ||
      setting(kTokenization) > 2 || tokens() == 0 ||
      std::max(last_form, last_type) >= base::WordTable::kMaxWords ||
      type_of_form_.size() != records_.size() || document_starts_.size() < 2 ||
      sentence_bits_.size() <= tokens() / 64 || !has(kWordValue)) {
    file_.throw_damaged("its settings");
  }
  if (setting(kTokenizerVersion) > text::kTokenizerVersion) {
    throw InputError(path +
                     " was made with a newer tokeniser than this program's; upgrade wordwarp");
  }
  last_form_ = static_cast<std::uint32_t>(last_form);
  last_type_ = static_cast<std::uint32_t>(last_type);
}

TextOptions IndexData::text_options() const {
  return {static_cast<Tokenization>(setting(kTokenization)), setting(kLowercase) != 0,
          setting(kKeepHyphens) != 0, setting(kZeroDigits) != 0};
}

Form IndexData::form(std::uint32_t id) const {
  const FormRecord& stored = records_[id];
  Form form;
  if (stored.is_short()) {
    form = {{stored.bytes.data(), stored.size}, stored.token_size};
  } else {
    std::uint64_t offset = 0;
    std::uint32_t size = 0;
    std::uint16_t token_size = 0;
    std::memcpy(&offset, stored.bytes.data(), sizeof offset);
    std::memcpy(&size, stored.bytes.data() + 8, sizeof size);
    std::memcpy(&token_size, stored.bytes.data() + 12, sizeof token_size);
    const std::string_view all = file_.section(kLongFormText);
    if (offset > all.size() || size > all.size() - offset || token_size > size)
      file_.throw_damaged("its text");
    form = {all.substr(offset, size), token_size};
  }
  if (checked_utf8(form.text).size() > form.token_size &&
      text::is_continuation(form.text[form.token_size])) {
    file_.throw_damaged("its text");
  }
  return form;
}

base::WordList IndexData::all_types() const {
  const auto offsets = values_in<std::uint64_t>(file_.section(kTypeOffsets));
  const std::string_view all = checked_utf8(file_.section(kTypeText));
  const auto cuts_character = [&](std::uint64_t at) {
    return at < all.size() && text::is_continuation(all[at]);
  };
  if (!std::ranges::is_sorted(offsets) || offsets.back() > all.size() ||
      std::ranges::any_of(offsets, cuts_character))
    file_.throw_damaged("its dictionary");
  return {std::string(all), {offsets.begin(), offsets.end()}};
}

std::optional<std::uint32_t> IndexData::find_type(std::string_view folded) const {
  const auto slots = values_in<std::uint32_t>(file_.section(kTypeSlots));
  if (slots.empty()) file_.throw_damaged("its dictionary");
  const std::size_t home = home_slot(folded, slots.size());
  for (std::size_t probes = 0; probes < slots.size(); ++probes) {
    const std::uint32_t id = slots[(home + probes) % slots.size()];
    if (id == kFreeSlot) break;
    if (type(id) == folded) return id;
  }
  return std::nullopt;
}

std::vector<Layer> IndexData::layers() const {
  std::vector<Layer> layers{Layer::kWord, Layer::kLemma, Layer::kPos};
  std::erase_if(layers, [&](Layer layer) { return !has(static_cast<Attribute>(layer)); });
  return layers;
}

AttributeView IndexData::layer(Layer layer) const {
  if (has(static_cast<Attribute>(layer))) return {*this, static_cast<Attribute>(layer)};
  throw UsageError(fmt::format("the corpus has no {} layer; {}",
                               base::name_of(text::layer_names(), layer), describe_layers()));
}

std::string IndexData::describe_layers() const {
  std::vector<std::string> names;
  for (const Layer layer : layers()) names.push_back(base::name_of(text::layer_names(), layer));
  if (names.size() == 1) return "the only layer is word";
  return fmt::format("the layers are {}", fmt::join(names, ", "));
}

std::vector<std::string> IndexData::field_names() const {
  std::vector<std::string> names{"document"};
  for (std::size_t i = 1; i < values_in<std::uint64_t>(file_.section(kFieldOffsets)).size(); ++i)
    names.emplace_back(text(kFieldOffsets, kFieldText, i - 1));
  return names;
}

std::string_view IndexData::field_value(const Document& document, std::size_t field) const {
  if (field == 0) return name(document);
  const std::string_view entries = item(kEntryOffsets, kEntries, document.number);
  for (std::size_t at = 0; at + sizeof(FieldEntry) <= entries.size(); at += sizeof(FieldEntry)) {
    FieldEntry entry{};
    std::memcpy(&entry, entries.data() + at, sizeof entry);
    if (entry.field == field - 1) return text(kValueOffsets, kValueText, entry.value);
  }
  return {};
}

Document IndexData::document(std::uint64_t number) const {
  const Document document{number, document_starts_[number], document_starts_[number + 1]};
  if (document.begin > document.end || document.end > tokens())
    file_.throw_damaged("its list of documents");
  return document;
}

Document IndexData::document_at(std::uint64_t position) const {
  // The last document that starts at or before it, which passes over empty ones.
  std::uint64_t number = 0;
  for (std::uint64_t count = documents(); count > 1; count -= count / 2) {
    if (document_starts_[number + (count / 2)] <= position) number += count / 2;
  }
  const Document found = document(number);
  if (!found.holds(position)) file_.throw_damaged("its list of documents");
  return found;
}

std::string_view IndexData::item(Section offsets, Section bytes, std::uint64_t number) const {
  const auto starts = values_in<std::uint64_t>(file_.section(offsets));
  const std::string_view all = file_.section(bytes);
  if (number + 1 >= starts.size() || starts[number] > starts[number + 1] ||
      starts[number + 1] > all.size()) {
    file_.throw_damaged("a list of offsets");
  }
  return all.substr(starts[number], starts[number + 1] - starts[number]);
}

std::string_view IndexData::text(Section offsets, Section bytes, std::uint64_t number) const {
  return checked_utf8(item(offsets, bytes, number));
}

std::string_view IndexData::checked_utf8(std::string_view text) const {
  if (!text::is_utf8(text)) file_.throw_damaged("its text");
  return text;
}

}  // namespace wordwarp::concord
