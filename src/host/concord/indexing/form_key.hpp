#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "text/reading/chunk.hpp"

/// While an index is built, a form is known by its key. That is its text, after its labels on the
/// usual layers if its file gave any. So a form decides those, and they cost a token nothing.
namespace wordwarp::concord {

struct FormKey {
  /// UTF-8 has no such byte.
  static constexpr char kSeparator = '\xFF';

  /// `token_size` counts from the key's start, labels and all.
  FormKey(std::string_view key, std::size_t token_size)
      : text(key), token(key.data(), token_size), labels{token} {
    if (has_labels(key)) take_labels();
  }

  static bool has_labels(std::string_view key) { return key.starts_with(kSeparator); }

  std::string_view text;
  /// The start of the text.
  std::string_view token;
  /// With none given, the word is the token.
  std::array<std::string_view, text::kUsualLayers.size()> labels;
  text::SentenceMark mark = text::SentenceMark::kUnknown;
  bool starts_contraction = false;

 private:
  void take_labels();
};

/// Tells which of a chunk's tokens its file gave, if it is asked of them in order.
class GivenTokens {
 public:
  explicit GivenTokens(const text::Chunk& chunk) : rest_(chunk.given) {}
  /// Null if the tokeniser found it.
  const text::GivenToken* find(text::Token token);

 private:
  std::span<const text::GivenToken> rest_;
};

/// A label as it is stored: no longer than a word may be, and with spaces for controls.
void append_label(std::string_view label, std::string& out);

/// What stands before the text in the key of one of the chunk's given tokens.
void append_labels(const text::Chunk& chunk, const text::GivenToken& given, std::string& key);

/// The type that a token stands for.
std::string type_of_token(std::string_view token, const TextOptions& options);

}  // namespace wordwarp::concord
