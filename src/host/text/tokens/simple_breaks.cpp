#include "text/tokens/simple_breaks.hpp"

#include <unicode/uchar.h>
#include <unicode/unorm2.h>

#include <array>
#include <cstdint>

#include "text/unicode.hpp"

namespace wordwarp::text {
namespace {

/// Bits, so that one test covers several kinds.
enum Kind : std::uint8_t {
  kComplex = 0,
  kLetter = 1,
  kDigit = 2,
  kUnderscore = 4,
  kJoinsLetters = 8,
  kJoinsDigits = 16,
  kJoinsBoth = kJoinsLetters | kJoinsDigits,
  kOther = 32,
  kSeparator = 64,
};
constexpr unsigned kWordPart = kLetter | kDigit | kUnderscore;

Kind kind_by_icu(char32_t code) {
  if (is_separator(code)) return kSeparator;
  if (code == '@' || code == ':') return kOther;
  const auto property = [&](UProperty which) {
    return u_getIntPropertyValue(static_cast<UChar32>(code), which);
  };
  if (property(UCHAR_NFC_QUICK_CHECK) != UNORM_YES) return kComplex;
  const bool alphanumeric = is_letter_or_digit(code);
  switch (property(UCHAR_WORD_BREAK)) {
    case U_WB_ALETTER:
      return alphanumeric ? kLetter : kComplex;
    case U_WB_NUMERIC:
      return alphanumeric ? kDigit : kComplex;
    case U_WB_EXTENDNUMLET:
      return kUnderscore;
    case U_WB_MIDLETTER:
      return kJoinsLetters;
    case U_WB_MIDNUM:
      return kJoinsDigits;
    case U_WB_MIDNUMLET:
    case U_WB_SINGLE_QUOTE:
      return kJoinsBoth;
    case U_WB_DOUBLE_QUOTE:
    case U_WB_OTHER:
      return alphanumeric ? kComplex : kOther;
    default:
      return kComplex;
  }
}

/// Covers the alphabets up to Armenian, Vietnamese letters, punctuation and currency signs.
class KindTable {
 public:
  KindTable() {
    for (char32_t code = 0; code < kinds_.size(); ++code) {
      if (code < 0x0590 || code >= 0x1E00) kinds_[code] = kind_by_icu(code);
    }
  }
  /// The kind of the character at `at`, which moves past it.
  unsigned next(std::string_view text, std::size_t& at) const {
    const char32_t code = next_code_point(text, at);
    return code < kinds_.size() ? kinds_[code] : kComplex;
  }

 private:
  std::array<Kind, 0x20D0> kinds_{};
};

/// Moves `at` to the end of a word whose first character was of kind `last`.
/// Returns every kind that the word holds.
unsigned extend_word(const KindTable& table, std::string_view text, unsigned last,
                     std::size_t& at) {
  unsigned seen = last;
  while (at < text.size()) {
    std::size_t ahead = at;
    unsigned kind = table.next(text, ahead);
    if ((kind & kWordPart) == 0) {
      const bool may_join = (last == kLetter && (kind & kJoinsLetters) != 0) ||
                            (last == kDigit && (kind & kJoinsDigits) != 0);
      if (!may_join || ahead == text.size() || table.next(text, ahead) != last) break;
      kind = last;
    }
    seen |= last = kind;
    at = ahead;
  }
  return seen;
}

}  // namespace

bool split_simple(std::string_view text, Token run, bool keep_punctuation,
                  std::vector<Token>& tokens) {
  static const KindTable table;
  const std::size_t tokens_before = tokens.size();
  text = text.substr(0, run.end);
  for (std::size_t at = run.begin; at < text.size();) {
    const std::size_t begin = at;
    unsigned kinds = table.next(text, at);
    if (kinds == kComplex) {
      tokens.resize(tokens_before);
      return false;
    }
    if ((kinds & kWordPart) != 0) kinds = extend_word(table, text, kinds, at);
    if ((kinds & (kLetter | kDigit)) != 0 || (keep_punctuation && kinds != kSeparator)) {
      tokens.push_back(make_token(begin, at));
    }
  }
  return true;
}

}  // namespace wordwarp::text
