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

/// Finds where tokens lie; `normalize` says how they are spelled. Each thread needs its own.
///
/// Vector code cuts the text at ASCII spaces into *runs*. Most runs are tokens as they stand; the
/// rest go to a table of simple rules, and what that declines goes to ICU.
class Tokenizer {
 public:
  explicit Tokenizer(TextOptions options)
      : options_(std::move(options)), elided_(elided_words(options_.locale)) {}

  /// Returns the chunk's tokens, which are valid until the next call. The chunk's given tokens
  /// stand in place of any that they overlap.
  std::span<const Token> split(const Chunk& chunk);

  /// For the chunk last split: the offset of each line end that closes a sentence.
  std::span<const std::uint32_t> sentence_ends(const Chunk& chunk);

 private:
  std::span<const Token> split_text(std::string_view text);
  std::span<const Token> find_runs(std::size_t text_bytes);
  [[nodiscard]] bool is_special(Token run) const;
  void split_run(std::string_view text, Token run);
  void join_hyphenated(std::string_view text);

  TextOptions options_;
  std::string_view elided_;
  ByteClasses classes_;
  IcuBreaks icu_;
  std::vector<Token> runs_;
  std::vector<Token> tokens_;
  std::vector<Token> merged_;
  std::vector<std::uint32_t> sentence_ends_;
};

/// Appends the parts of the run that lie between Unicode's spaces and controls.
void split_at_separators(std::string_view text, Token run, std::vector<Token>& tokens);

}  // namespace wordwarp::text
