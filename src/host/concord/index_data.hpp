#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "concord/index_format.hpp"
#include "io/container.hpp"
#include "wordwarp/text_options.hpp"

namespace wordwarp::concord {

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
  [[nodiscard]] std::optional<std::uint32_t> find_type(std::string_view folded) const;

  [[nodiscard]] std::uint64_t documents() const { return document_starts_.size() - 1; }
  [[nodiscard]] Document document_at(std::uint64_t position) const;
  [[nodiscard]] std::string_view name(const Document& document) const {
    return text(kNameOffsets, kNameText, document.number);
  }
  /// What stands before its first token.
  [[nodiscard]] std::string_view preamble(const Document& document) const {
    return text(kPreambleOffsets, kPreambleText, document.number);
  }

  [[nodiscard]] std::uint64_t segments() const {
    return ((tokens() - 1) / setting(kSegmentTokens)) + 1;
  }
  [[nodiscard]] std::string_view segment(std::uint64_t number) const {
    return item(kSegmentOffsets, kSegmentBytes, number);
  }

 private:
  [[nodiscard]] std::string_view item(Section offsets, Section bytes, std::uint64_t number) const;
  [[nodiscard]] std::string_view text(Section offsets, Section bytes, std::uint64_t number) const;
  [[nodiscard]] std::string_view checked_utf8(std::string_view text) const;

  io::Container file_;
  std::span<const std::uint64_t> settings_;
  std::span<const std::uint32_t> form_of_token_;
  std::span<const FormRecord> records_;
  std::span<const std::uint32_t> type_of_form_;
  std::span<const std::uint64_t> document_starts_;
  std::uint32_t last_form_ = 0;
  std::uint32_t last_type_ = 0;
};

/// Where the search for a type starts in `kTypeSlots`.
std::size_t home_slot(std::string_view type, std::size_t slots);

}  // namespace wordwarp::concord
