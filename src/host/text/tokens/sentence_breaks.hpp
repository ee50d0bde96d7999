#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "wordwarp/text_options.hpp"

namespace wordwarp::text {

/// Whether a character is a full stop or the like, in any script.
bool may_end_sentence(char32_t code);

/// Whether the word is a title or an initial, after which a full stop ends no sentence.
/// `by_first_rules` uses the shorter list of tokeniser version 1.
bool is_abbreviation(std::string_view word, bool by_first_rules = false);

/// Whether what stands between two words holds a blank line or, for `kLine`, any line end.
bool ends_paragraph(std::string_view gap, SentenceUnit unit);

/// Unicode's sentence rules (UAX #29), by ICU. Each thread needs its own.
class SentenceBreaks {
 public:
  SentenceBreaks();
  SentenceBreaks(SentenceBreaks&&) noexcept;
  SentenceBreaks& operator=(SentenceBreaks&&) noexcept;
  ~SentenceBreaks();

  /// Where the first sentence after `offset` starts; else the size.
  std::size_t first_after(std::string_view text, std::size_t offset);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;  ///< Made on first use.
};

}  // namespace wordwarp::text
