#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "text/reading/chunk.hpp"
#include "text/tokens/byte_classes.hpp"
#include "text/tokens/icu_breaks.hpp"
#include "text/tokens/token.hpp"
#include "text/tokens/word_edges.hpp"
#include "wordwarp/text_options.hpp"

namespace wordwarp::text {

/// Finds where tokens lie; `normalize` says how they are spelled. One for each thread.
///
/// Vector code cuts the text at ASCII spaces. Most pieces are then tokens as they stand; the rest
/// go to a table of simple rules, and what that declines goes to ICU.
class Tokenizer {
 public:
  explicit Tokenizer(TextOptions options)
      : options_(std::move(options)), elided_(elided_words(options_.locale)) {}

  /// Valid until the next call. The chunk's given tokens stand in place of any that they overlap.
  std::span<const Token> split(const Chunk& chunk);

  /// For the chunk last split: the offset of each line end that closes a sentence.
  std::span<const std::uint32_t> sentence_ends(const Chunk& chunk);

 private:
  std::span<const Token> split_text(std::string_view text);
  std::span<const Token> find_pieces(std::size_t text_bytes);
  [[nodiscard]] bool is_special(Token piece) const;
  void split_piece(std::string_view text, Token piece);
  void join_hyphenated(std::string_view text);

  TextOptions options_;
  std::string_view elided_;
  ByteClasses classes_;
  IcuBreaks icu_;
  std::vector<Token> pieces_;
  std::vector<Token> tokens_;
  std::vector<Token> merged_;
  std::vector<std::uint32_t> sentence_ends_;
};

}  // namespace wordwarp::text
