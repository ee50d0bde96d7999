#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/stretch.hpp"
#include "concord/indexing/form_reader.hpp"
#include "text/tokens/sentence_breaks.hpp"

/// Where sentences start: where the file says, else after a blank line and by Unicode's rules. A
/// full stop after a title or an initial ends none.
namespace wordwarp::concord {

/// What each form says of sentences, which settles all but a few places without ICU.
class SentenceHints {
 public:
  enum Hint : std::uint8_t {
    kStarts = 1,
    kEndsParagraph = 2,
    kHasStop = 4,
    /// That stop ends a sentence if a capital follows.
    kHasPlainStop = 8,
    kContinues = 16,
    kIsCapitalised = 32,
    kIsAbbreviation = 64,
  };

  SentenceHints(const Dictionary& dictionary, const TextOptions& options, const Context& context);

  /// Whether to follow version 1 of the tokeniser, which knows fewer titles and no quoted speech.
  bool by_first_rules;

  [[nodiscard]] bool has(std::uint32_t form, unsigned hints) const {
    return (hints_[form] & hints) != 0;
  }
  /// Whether `SentenceFinder` must look at this form's tokens.
  [[nodiscard]] bool matters(std::uint32_t form) const {
    return has(form, kStarts | kEndsParagraph | kHasStop);
  }

 private:
  std::vector<std::uint8_t> hints_;
};

/// Decides where sentences start. Each thread needs its own.
class SentenceFinder {
 public:
  /// How many tokens it may read after the one that it looks at. It reads one before, too.
  static constexpr std::uint64_t kLookAhead = 16;

  SentenceFinder(const Dictionary& dictionary, const SentenceHints& hints)
      : dictionary_(&dictionary), hints_(&hints) {}

  /// Appends the starts of sentences that the token `forms[at]` causes. `forms[0]` is at
  /// `position`.
  void look_at(std::span<const std::uint32_t> forms, std::size_t at, std::uint64_t position,
               std::vector<std::uint64_t>& starts);

 private:
  /// Tokens from `at` to the start of the next sentence, or 0 if this one goes on.
  std::size_t ask_icu(std::span<const std::uint32_t> forms, std::size_t at);

  const Dictionary* dictionary_;
  const SentenceHints* hints_;
  text::SentenceBreaks breaks_;
  std::string text_;
  std::vector<std::size_t> offsets_;
};

}  // namespace wordwarp::concord
