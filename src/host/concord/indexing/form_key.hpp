#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "text/reading/chunk.hpp"

/// While an index is built, a form is known by its key: any labels that its file gave it on the
/// usual layers, and then its text. So those labels are stored once for each form, not for each
/// token.
namespace wordwarp::concord {

struct FormKey {
  /// This byte never occurs in UTF-8.
  static constexpr char kSeparator = '\xFF';

  /// `token_size` counts from the key's start, labels and all.
  FormKey(std::string_view key, std::size_t token_size)
      : text(key), token(key.data(), token_size), labels{token} {
    if (has_labels(key)) take_labels();
  }

  static bool has_labels(std::string_view key) { return key.starts_with(kSeparator); }

  std::string_view text;
  /// The token, which is the start of `text`.
  std::string_view token;
  /// If the file gave no labels, the label on the word layer is the token.
  std::array<std::string_view, text::kUsualLayers.size()> labels;
  text::SentenceMark mark = text::SentenceMark::kUnknown;
  bool starts_contraction = false;

 private:
  void take_labels();
};

/// Tells which of a chunk's tokens its file gave. It must be asked about the tokens in order.
class GivenTokens {
 public:
  explicit GivenTokens(const text::Chunk& chunk) : rest_(chunk.given) {}
  /// Returns null for a token that the tokeniser found, as against the file.
  const text::GivenToken* find(text::Token token);

 private:
  std::span<const text::GivenToken> rest_;
};

/// A label as it is stored: no longer than a word may be, and with spaces for controls.
void append_label(std::string_view label, std::string& out);

/// Appends the part of a given token's key that stands before its text.
void append_labels(const text::Chunk& chunk, const text::GivenToken& given, std::string& key);

/// The type that a token stands for.
std::string type_of_token(std::string_view token, const TextOptions& options);

}  // namespace wordwarp::concord
