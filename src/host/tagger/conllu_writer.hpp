#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "text/reading/chunk.hpp"

namespace wordwarp::tagger {

/// An annotated chunk as CoNLL-U. Threads make these side by side, and so cannot number sentences.
class ConlluText {
 public:
  void take(const text::Chunk& chunk);

  [[nodiscard]] std::size_t sentences() const { return sentences_; }
  /// Appends the text to `out`. A sentence that its file did not name gets its number, counting on
  /// from `earlier` sentences.
  void append_to(std::string& out, std::uint64_t earlier) const;

 private:
  void write_comment(std::string_view key, std::string_view value);
  void write_document(const text::DocumentStart& document);
  void write_comments(const text::Chunk& chunk, const text::GivenToken& first,
                      bool starts_paragraph);
  void write_sentence(const text::Chunk& chunk, std::span<const text::GivenToken> words);
  void write_word(const text::Chunk& chunk, const text::GivenToken& word, std::size_t id);
  void append_cell(std::string_view cell);

  std::string text_;
  /// Where each missing number goes, and of which sentence it is.
  std::vector<std::pair<std::size_t, std::size_t>> gaps_;
  std::size_t sentences_ = 0;
  /// The layers of the columns from FORM to DEPREL.
  std::vector<text::LayerId> layers_;
  std::size_t next_document_ = 0;
  std::size_t next_edge_ = 0;
};

}  // namespace wordwarp::tagger
