#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "text/chunk.hpp"

/// While an index is built, a form is known by its key. That is its text, after its labels if its
/// file gave any. So a form decides its value on every layer, and no layer costs a token anything.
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
  [[nodiscard]] std::string_view label(Layer layer) const {
    return labels.at(static_cast<std::size_t>(layer));
  }

  std::string_view text;
  /// The start of the text.
  std::string_view token;
  /// With none given, the word is the token.
  std::array<std::string_view, text::kLayers> labels;
  text::SentenceMark mark = text::SentenceMark::kUnknown;
  bool starts_contraction = false;

 private:
  void take_labels();
};

/// What stands before the text in the key of one of the chunk's given tokens.
void append_labels(const text::Chunk& chunk, std::size_t given, std::string& key);

/// The type that a token stands for.
std::string type_of_token(std::string_view token, const TextOptions& options);

}  // namespace wordwarp::concord
