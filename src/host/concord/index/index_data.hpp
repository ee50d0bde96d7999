#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/stretch.hpp"
#include "base/word_list.hpp"
#include "concord/index/column.hpp"
#include "concord/index/index_format.hpp"
#include "concord/index/memo.hpp"
#include "concord/index/schema.hpp"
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
  /// The positions of its first token, and of the one after its last.
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  [[nodiscard]] bool holds(std::uint64_t position) const { return position - begin < end - begin; }
};

class Residence;

/// A mapped index. No stored value is trusted: ids are held to their range, and offsets checked.
class IndexData {
 public:
  explicit IndexData(const std::string& path);
  IndexData(const IndexData&) = delete;
  IndexData& operator=(const IndexData&) = delete;
  ~IndexData();

  [[nodiscard]] const io::Container& file() const { return file_; }
  [[nodiscard]] const Schema& schema() const { return schema_; }
  [[nodiscard]] TextOptions text_options() const;
  /// Returns the locale that was asked for, or else the index's own. Warns if the one that was
  /// asked for would have tokenised the text differently.
  [[nodiscard]] std::string settle_locale(const std::string& asked, const Context& context) const;

  /// Tables that earlier jobs left on the host and on GPUs. Threads may share both.
  [[nodiscard]] Memo& memo() const { return memo_; }
  [[nodiscard]] Residence& residence() const { return *residence_; }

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
  [[nodiscard]] std::string_view type(std::uint32_t id) const { return types_.text(id); }
  [[nodiscard]] base::WordList all_types() const;
  [[nodiscard]] std::optional<std::uint32_t> find_type(std::string_view folded) const;
  /// Each type's place in the root collation. The result is empty if every place is the type's own
  /// number, which holds until a later segment brings new types.
  [[nodiscard]] std::vector<std::uint32_t> type_ranks() const;

  [[nodiscard]] bool has_layer(std::string_view name) const {
    return std::ranges::count(schema_.layers, name) > 0;
  }
  /// A clause for messages, such as "the layers are word, lemma, pos".
  [[nodiscard]] std::string describe_layers() const;
  /// Whether the token is a later word of a contraction, and so has no text of its own.
  [[nodiscard]] bool continues_contraction(std::uint64_t position) const {
    return schema_.has_contractions && position < tokens() &&
           form(form_at(position)).token_size == 0;
  }

  /// `position` may be as high as `tokens()`. The edge of a document is that of a sentence too.
  [[nodiscard]] bool starts_sentence(std::uint64_t position) const {
    return ((sentence_bits_[position / 64] >> (position % 64)) & 1U) != 0;
  }

  [[nodiscard]] std::uint64_t documents() const { return document_starts_.size() - 1; }
  [[nodiscard]] Document document_at(std::uint64_t position) const;
  /// The document may have no tokens.
  [[nodiscard]] Document document(std::uint64_t number) const;
  [[nodiscard]] std::string_view name(const Document& document) const {
    return names_.text(document.number);
  }
  /// The text that stands before the document's first token.
  [[nodiscard]] std::string_view preamble(const Document& document) const {
    return preambles_.text(document.number);
  }

  /// The first is "document", the field that holds a document's name. The stored fields follow.
  [[nodiscard]] std::vector<std::string> field_names() const;

  /// The postings come in blocks, each for a stretch of the tokens.
  [[nodiscard]] std::uint64_t blocks() const { return postings_.size(); }
  [[nodiscard]] std::string_view block(std::uint64_t number) const {
    return postings_.bytes(number);
  }
  [[nodiscard]] base::Stretch tokens_of_block(std::uint64_t number) const;
  [[nodiscard]] std::uint64_t block_at(std::uint64_t position) const;

 private:
  [[nodiscard]] std::optional<std::uint32_t> probe(const Column& slots, base::Stretch ids,
                                                   std::string_view folded) const;
  [[nodiscard]] std::string_view checked_utf8(std::string_view text) const;

  io::Container file_;
  Schema schema_;
  std::span<const std::uint32_t> form_of_token_;
  std::span<const FormRecord> records_;
  std::span<const std::uint32_t> type_of_form_;
  std::span<const std::uint64_t> document_starts_;
  std::span<const std::uint64_t> sentence_bits_;
  std::string_view long_forms_;
  StoredList types_;
  /// Hash tables, of the first segment's types and of all the later ones.
  Column first_slots_;
  Column later_slots_;
  StoredList names_;
  StoredList preambles_;
  StoredList postings_;
  Column block_starts_;
  std::uint32_t last_form_ = 0;
  std::uint32_t last_type_ = 0;
  mutable Memo memo_;
  /// This is destroyed first, since a thread of its own may be reading the other members.
  std::unique_ptr<Residence> residence_;
};

/// The slot of a hash table at which the search for a type starts. A slot holds a type's number,
/// counted from the table's first type. A free slot holds a number past its last type.
std::size_t home_slot(std::string_view type, std::size_t slots);

}  // namespace wordwarp::concord
