#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace wordwarp::text {

inline constexpr std::string_view kUtf8Bom = "\xEF\xBB\xBF";
inline constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";

constexpr bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }
constexpr bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }
constexpr bool is_ascii_letter(char byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }
constexpr bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

/// The first byte at or after `from` that is not ASCII, or the text's size.
std::size_t skip_ascii(std::string_view text, std::size_t from = 0);
inline bool is_ascii(std::string_view text) { return skip_ascii(text) == text.size(); }
/// Lowers A to Z, and leaves every other byte as it is.
std::string ascii_lower(std::string_view text);

/// The code point at `at`, which moves past it; negative where the bytes are not UTF-8.
int next_checked(std::string_view text, std::size_t& at);

/// The longest start of the text that is valid UTF-8.
std::string_view valid_prefix(std::string_view text);
inline bool is_utf8(std::string_view text) { return valid_prefix(text).size() == text.size(); }

/// As `next_checked`, for text that is known to be valid.
inline char32_t next_code_point(std::string_view text, std::size_t& at) {
  const auto lead = static_cast<unsigned char>(text[at++]);
  if (lead < 0x80) return lead;
  const int trail = 1 + static_cast<int>(lead >= 0xE0) + static_cast<int>(lead >= 0xF0);
  char32_t code = lead & (0x3FU >> trail);
  for (int i = 0; i < trail; ++i) code = (code << 6) | (text[at++] & 0x3F);
  return code;
}

/// The code point that ends just before `at`, which moves to its start.
inline char32_t previous_code_point(std::string_view text, std::size_t& at) {
  --at;
  while (is_continuation(text[at])) --at;
  std::size_t forward = at;
  return next_code_point(text, forward);
}

void append_code_point(std::string& text, char32_t code);

/// Controls, Unicode's spaces, the zero-width space and the BOM.
constexpr bool is_separator(char32_t code) {
  if (code <= 0xA0) return code <= ' ' || code >= 0x7F;
  return code == 0x1680 || (code >= 0x2000 && code <= 0x200B) || code == 0x2028 || code == 0x2029 ||
         code == 0x202F || code == 0x205F || code == 0x3000 || code == 0xFEFF;
}

constexpr bool is_hyphen(char32_t code) { return code == '-' || code == 0x2010 || code == 0x2011; }

bool is_letter_or_digit(char32_t code);
bool is_lower_case(char32_t code);
bool is_upper_case(char32_t code);
/// Whether the text's first letter is of a script such as Hebrew or Arabic.
bool starts_right_to_left(std::string_view text);
bool holds_letter_or_digit(std::string_view text);

/// Whether a character is never drawn, like the marks of direction and the joiners.
bool is_invisible(char32_t code);
/// Whether a character is of a script that puts no spaces between its words, such as Chinese or
/// Thai.
bool is_unspaced(char32_t code);
/// Whether the text has more combining marks in a row than any word may. Normalising such marks
/// takes quadratic time.
bool has_endless_marks(std::string_view text);

/// Text with endless marks stays as it is.
std::string to_nfc(std::string_view text);
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
/// The text with its first character in title case.
std::string capitalised(std::string_view text);
/// For comparing without regard to case. The result is in NFC.
std::string fold_case(std::string_view text);

/// A locale's language, such as "pt" for "pt_BR".
std::string language_of(std::string_view locale);
/// Whether the locale is Turkish or Azerbaijani, where I is the capital of ı, and İ that of i.
bool has_dotless_i(std::string_view locale);
/// These two also follow the Turkish rules for I, if the locale `has_dotless_i`.
std::string to_lower(std::string_view text, std::string_view locale);
std::string fold_case(std::string_view text, std::string_view locale);
/// Whether folding may give other letters than lowering does, as with ß and the final sigma.
bool folds_past_lower_case(std::string_view text);
/// Lowers just I and İ, after which the usual rules are right.
std::string lower_turkic_i(std::string_view text);

/// Removes the marks that sit on letters: "ação" becomes "acao", and Hebrew and Arabic lose their
/// vowel points.
std::string strip_accents(std::string_view text);

/// The columns that a character takes on a terminal: 0, 1 or 2.
int display_width(char32_t code);
std::size_t display_width(std::string_view text);

}  // namespace wordwarp::text
