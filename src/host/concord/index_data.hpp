#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/word_list.hpp"
#include "concord/index_format.hpp"
#include "io/container.hpp"
#include "wordwarp/text_options.hpp"

namespace wordwarp::concord {

class IndexData;

struct Form {
  std::string_view text;
  std::size_t token_size = 0;

  [[nodiscard]] std::string_view token() const { return text.substr(0, token_size); }
};

struct Document {
  std::uint64_t number = 0;
  /// Its tokens.
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  [[nodiscard]] bool holds(std::uint64_t position) const { return position - begin < end - begin; }
};

/// One attribute of the forms. It must exist.
class AttributeView {
 public:
  AttributeView(const IndexData& index, Attribute attribute);

  [[nodiscard]] std::uint32_t values() const { return last_value_ + 1; }
  /// Empty stands for none.
  [[nodiscard]] std::string_view value(std::uint32_t id) const;
  [[nodiscard]] std::uint32_t value_of(std::uint32_t form) const {
    return std::min(value_of_form_[form], last_value_);
  }

 private:
  const IndexData* index_;
  Section offsets_;
  std::span<const std::uint32_t> value_of_form_;
  std::uint32_t last_value_;
};

/// A mapped index. No stored value is trusted: ids are held to their range, and offsets checked.
class IndexData {
 public:
  explicit IndexData(const std::string& path);

  [[nodiscard]] const io::Container& file() const { return file_; }
  [[nodiscard]] std::uint64_t setting(Setting which) const { return settings_[which]; }
  [[nodiscard]] TextOptions text_options() const;

  [[nodiscard]] std::uint64_t tokens() const { return form_of_token_.size(); }
  [[nodiscard]] std::span<const std::uint32_t> unchecked_forms() const { return form_of_token_; }
  [[nodiscard]] std::uint32_t form_at(std::uint64_t position) const {
    return std::min(form_of_token_[position], last_form_);
  }

  [[nodiscard]] std::uint32_t forms() const { return last_form_ + 1; }
  [[nodiscard]] const FormRecord& record(std::uint32_t form) const { return records_[form]; }
  [[nodiscard]] Form form(std::uint32_t id) const;
  [[nodiscard]] std::uint32_t type_of(std::uint32_t form) const {
    return std::min(type_of_form_[form], last_type_);
  }

  [[nodiscard]] std::uint32_t types() const { return last_type_ + 1; }
  [[nodiscard]] std::string_view type(std::uint32_t id) const {
    return text(kTypeOffsets, kTypeText, id);
  }
  [[nodiscard]] base::WordList all_types() const;
  [[nodiscard]] std::optional<std::uint32_t> find_type(std::string_view folded) const;

  [[nodiscard]] bool has(Attribute attribute) const {
    return !file_.section(kAttributes + (3 * attribute)).empty();
  }
  [[nodiscard]] std::vector<Layer> layers() const;
  /// Throws if the index lacks it.
  [[nodiscard]] AttributeView layer(Layer layer) const;
  /// "the layers are word, lemma and pos".
  [[nodiscard]] std::string describe_layers() const;
  /// Whether the token is a later word of a contraction, and so has no text of its own.
  [[nodiscard]] bool continues_contraction(std::uint64_t position) const {
    return has_contractions_ && position < tokens() && form(form_at(position)).token_size == 0;
  }

  /// Up to `tokens()`. The edge of a document is that of a sentence too.
  [[nodiscard]] bool starts_sentence(std::uint64_t position) const {
    return ((sentence_bits_[position / 64] >> (position % 64)) & 1U) != 0;
  }

  [[nodiscard]] std::uint64_t documents() const { return document_starts_.size() - 1; }
  [[nodiscard]] Document document_at(std::uint64_t position) const;
  /// It may be empty.
  [[nodiscard]] Document document(std::uint64_t number) const;
  [[nodiscard]] std::string_view name(const Document& document) const {
    return text(kNameOffsets, kNameText, document.number);
  }
  /// What stands before its first token.
  [[nodiscard]] std::string_view preamble(const Document& document) const {
    return text(kPreambleOffsets, kPreambleText, document.number);
  }

  /// "document", which is its name, and then the stored fields.
  [[nodiscard]] std::vector<std::string> field_names() const;
  /// `field` is a place in those. Empty if the document has no value.
  [[nodiscard]] std::string_view field_value(const Document& document, std::size_t field) const;

  [[nodiscard]] std::uint64_t segments() const {
    return ((tokens() - 1) / setting(kSegmentTokens)) + 1;
  }
  [[nodiscard]] std::string_view segment(std::uint64_t number) const {
    return item(kSegmentOffsets, kSegmentBytes, number);
  }

 private:
  friend class AttributeView;

  [[nodiscard]] std::string_view item(Section offsets, Section bytes, std::uint64_t number) const;
  [[nodiscard]] std::string_view text(Section offsets, Section bytes, std::uint64_t number) const;
  [[nodiscard]] std::string_view checked_utf8(std::string_view text) const;

  io::Container file_;
  std::span<const std::uint64_t> settings_;
  std::span<const std::uint32_t> form_of_token_;
  std::span<const FormRecord> records_;
  std::span<const std::uint32_t> type_of_form_;
  std::span<const std::uint64_t> document_starts_;
  std::span<const std::uint64_t> sentence_bits_;
  bool has_contractions_;
  std::uint32_t last_form_ = 0;
  std::uint32_t last_type_ = 0;
};

/// Where the search for a type starts in `kTypeSlots`.
std::size_t home_slot(std::string_view type, std::size_t slots);

}  // namespace wordwarp::concord
