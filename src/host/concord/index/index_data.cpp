#include "concord/index/index_data.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <cstring>

#include "base/bytes.hpp"
#include "base/word_table.hpp"
#include "concord/resident/residence.hpp"
#include "text/tokens/word_edges.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::concord {

using base::values_in;

std::size_t home_slot(std::string_view type, std::size_t slots) {
  return XXH3_64bits(type.data(), type.size()) % slots;
}

IndexData::IndexData(const std::string& path)
    : file_(path, kIndexKind),
      schema_(Schema::read(file_)),
      form_of_token_(values_in<std::uint32_t>(file_.section("tokens"))),
      records_(values_in<FormRecord>(file_.section("forms"))),
      type_of_form_(values_in<std::uint32_t>(file_.section("forms.types"))),
      document_starts_(values_in<std::uint64_t>(file_.section("documents"))),
      sentence_bits_(values_in<std::uint64_t>(file_.section("sentences"))),
      long_forms_(file_.section("forms.text")),
      types_(file_, "types"),
      first_slots_(file_, "types.slots"),
      later_slots_(file_, "types.later_slots"),
      names_(file_, "names"),
      preambles_(file_, "preambles"),
      postings_(file_, "postings"),
      block_starts_(file_, "blocks"),
      residence_(std::make_unique<Residence>(*this)) {
  const std::size_t last_form = records_.size() - 1;
  const std::size_t last_type = types_.size() - 1;
  const auto is_too_deep = [](const RegionSchema& region) {
    return region.depths > RegionSchema::kMostDepths;
  };
  if (schema_.block_tokens == 0 || schema_.tokenization > Tokenization::kWordsAndPunctuation ||
      tokens() == 0 || std::max(last_form, last_type) >= base::WordTable::kMaxWords ||
      schema_.first_types > types_.size() || type_of_form_.size() != records_.size() ||
      document_starts_.size() < 2 || sentence_bits_.size() <= tokens() / 64 || !has_layer("word") ||
      std::ranges::any_of(schema_.regions, is_too_deep)) {
    file_.throw_damaged("its settings");
  }
  if (schema_.tokenizer_version > kTokenizerVersion) {
    throw InputError(path +
                     " was made with a newer tokeniser than this program's; upgrade wordwarp");
  }
  last_form_ = static_cast<std::uint32_t>(last_form);
  last_type_ = static_cast<std::uint32_t>(last_type);
}

IndexData::~IndexData() = default;

TextOptions IndexData::text_options() const {
  TextOptions options{schema_.tokenization, schema_.lowercase, schema_.keep_hyphens,
                      schema_.zero_digits};
  options.locale = schema_.locale;
  options.tokenizer_version = static_cast<std::uint32_t>(schema_.tokenizer_version);
  return options;
}

std::string IndexData::settle_locale(const std::string& asked, const Context& context) const {
  if (asked.empty()) return schema_.locale;
  const std::string_view elided = text::elided_words(asked);
  if (!elided.empty() && elided != text::elided_words(schema_.locale) &&
      !schema_.has_given_tokens && schema_.tokenization != Tokenization::kWhitespace) {
    tell(context, Severity::kWarning,
         fmt::format("the index was made without the locale {}, so an elided word is still part of "
                     "the next; index the text with it",
                     asked));
  }
  return asked;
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
    const std::string_view all = long_forms_;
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
  std::vector<std::uint64_t> offsets(types_.starts().size());
  for (std::size_t i = 0; i < offsets.size(); ++i) offsets[i] = types_.starts()[i];
  const std::string_view all = checked_utf8(types_.all());
  const auto cuts_character = [&](std::uint64_t at) {
    return at < all.size() && text::is_continuation(all[at]);
  };
  if (!std::ranges::is_sorted(offsets) || offsets.back() > all.size() ||
      std::ranges::any_of(offsets, cuts_character))
    file_.throw_damaged("its dictionary");
  return {std::string(all), std::move(offsets)};
}

std::optional<std::uint32_t> IndexData::find_type(std::string_view folded) const {
  const std::optional<std::uint32_t> first = probe(first_slots_, {0, schema_.first_types}, folded);
  return first ? first : probe(later_slots_, {schema_.first_types, types()}, folded);
}

std::optional<std::uint32_t> IndexData::probe(const Column& slots, base::Stretch ids,
                                              std::string_view folded) const {
  if (ids.size() == 0) return std::nullopt;
  if (slots.size() == 0) file_.throw_damaged("its dictionary");
  const std::size_t home = home_slot(folded, slots.size());
  for (std::size_t probes = 0; probes < slots.size(); ++probes) {
    const std::uint64_t held = slots[(home + probes) % slots.size()];
    if (held >= ids.size()) break;
    if (types_.bytes(ids.begin + held) == folded) return ids.begin + held;
  }
  return std::nullopt;
}

/// Only the ranks of later segments' types are stored. The first segment's types fill the gaps, in
/// order.
std::vector<std::uint32_t> IndexData::type_ranks() const {
  if (schema_.first_types == types()) return {};
  const Column later(file_, "types.later_ranks");
  std::vector<std::uint32_t> ranks(types());
  std::vector<bool> is_taken(types());
  for (std::uint64_t id = schema_.first_types; id < types(); ++id) {
    const std::uint64_t rank = later[id - schema_.first_types];
    if (rank >= types() || is_taken[rank]) file_.throw_damaged("its dictionary");
    is_taken[rank] = true;
    ranks[id] = static_cast<std::uint32_t>(rank);
  }
  for (std::uint32_t id = 0, rank = 0; id < schema_.first_types; ++rank) {
    if (!is_taken[rank]) ranks[id++] = rank;
  }
  return ranks;
}

std::string IndexData::describe_layers() const {
  if (schema_.layers.size() == 1) return "the only layer is word";
  return fmt::format("the layers are {}", fmt::join(schema_.layers, ", "));
}

std::vector<std::string> IndexData::field_names() const {
  std::vector<std::string> names{"document"};
  names.insert(names.end(), schema_.fields.begin(), schema_.fields.end());
  return names;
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

base::Stretch IndexData::tokens_of_block(std::uint64_t number) const {
  // In version 1 all blocks but the last were full.
  const auto start_of = [&](std::uint64_t block) {
    return block_starts_.size() > 0 ? block_starts_[block] : block * schema_.block_tokens;
  };
  const base::Stretch own =
      base::Stretch{start_of(number), start_of(number + 1)}.within({0, tokens()});
  if (own.begin >= own.end) file_.throw_damaged("its postings");
  return own;
}

std::uint64_t IndexData::block_at(std::uint64_t position) const {
  std::uint64_t number = 0;
  for (std::uint64_t count = blocks(); count > 1; count -= count / 2) {
    if (tokens_of_block(number + (count / 2)).begin <= position) number += count / 2;
  }
  return number;
}

std::string_view IndexData::checked_utf8(std::string_view text) const {
  if (!text::is_utf8(text)) file_.throw_damaged("its text");
  return text;
}

}  // namespace wordwarp::concord
