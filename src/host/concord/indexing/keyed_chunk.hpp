#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "text/reading/chunk.hpp"

namespace wordwarp::concord {

/// Rewrites an annotated chunk so that its forms' keys lie end to end, as they do in plain text.
/// A token that shares its labels and its text with an earlier one needs no key of its own.
class KeyedChunk {
 public:
  /// Returns the tokens that got keys. The last token of each document always gets one.
  std::span<const text::Token> take(text::Chunk& chunk, std::span<const text::Token> tokens);
  /// For each token that was passed to `take`, the place of its key among the returned tokens.
  [[nodiscard]] std::span<const std::uint32_t> key_of_token() const { return key_of_token_; }

 private:
  struct Earlier {
    /// A short form's bytes, or where a longer one starts.
    std::uint64_t form;
    /// Everything else that two tokens must share. It is 0 in an unused entry.
    std::uint32_t details;
    std::uint32_t key;
  };

  /// Returns the key of an earlier token that is just like this one, or else the next unused key.
  std::uint32_t key_for(const text::GivenToken& given, std::string_view padded_text,
                        std::uint32_t form_end);

  std::string keys_;
  std::vector<text::Token> keyed_;
  std::vector<std::uint32_t> key_of_token_;
  std::vector<Earlier> earlier_;
};

}  // namespace wordwarp::concord
