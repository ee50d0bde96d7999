#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace wordwarp::tagger {

/// A token as a dictionary would have it: in NFC, with ASCII's apostrophe, and no invisible marks.
std::string plain_form(std::string_view token);

/// The characters of some text, as the models see them. Invisible characters are left out.
class Spelling {
 public:
  /// Letters of scripts with no case count as small ones.
  enum Kind : char {
    kCapital = 'X',
    kSmall = 'x',
    kUnspaced = 'u',
    kDigit = '0',
    kCombining = 'm',
    kDash = 'd',
    kPunctuation = 'p',
    kSymbol = 's'
  };

  Spelling() = default;
  explicit Spelling(std::string_view text) { take(text); }
  void take(std::string_view text);

  [[nodiscard]] std::size_t size() const { return kinds_.size(); }
  /// A `Kind` for each character.
  [[nodiscard]] std::string_view kinds() const { return kinds_; }
  /// Whether the character is a letter, a digit or a mark on one.
  [[nodiscard]] bool is_in_word(std::size_t at) const {
    return kinds_[at] != kDash && kinds_[at] != kPunctuation && kinds_[at] != kSymbol;
  }
  /// Where the character starts in the text that was given.
  [[nodiscard]] std::uint32_t offset(std::size_t at) const { return offsets_[at]; }

  /// A range of the characters in lower case, with 0 for every digit and ASCII's quotes for all
  /// other quotes. The range is cut to what there is.
  [[nodiscard]] std::string_view folded(std::size_t begin = 0, std::size_t end = SIZE_MAX) const {
    const std::size_t first = starts_[std::min(begin, size())];
    return std::string_view(folded_).substr(first, starts_[std::min(end, size())] - first);
  }
  [[nodiscard]] std::string_view last(std::size_t count) const {
    return folded(size() - std::min(count, size()));
  }
  /// The kinds of its letters and digits, at most two alike in a row, and its other characters.
  [[nodiscard]] std::string shape(std::size_t begin = 0, std::size_t end = SIZE_MAX) const;

 private:
  std::string folded_;
  std::string kinds_;
  std::vector<std::uint32_t> starts_{0};
  std::vector<std::uint32_t> offsets_;
};

}  // namespace wordwarp::tagger
