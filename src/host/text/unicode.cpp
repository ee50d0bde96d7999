#include "text/unicode.hpp"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "text/icu.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace text {
namespace {

template <typename Mapping>
std::string mapped(const Mapping& mapping) {
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  UErrorCode status = U_ZERO_ERROR;
  mapping(sink, status);
  check_icu(status);
  return result;
}

}  // namespace

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower) byte = is_ascii_letter(byte) ? static_cast<char>(byte | 0x20) : byte;
  return lower;
}

std::size_t skip_ascii(std::string_view text, std::size_t from) {
  if (from < text.size() && !is_ascii(text[from])) return from;
  for (std::array<std::uint64_t, 4> words{}; from + sizeof words <= text.size();
       from += sizeof words) {
    std::memcpy(words.data(), text.data() + from, sizeof words);
    if (((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080ULL) != 0) break;
  }
  for (std::uint64_t word = 0; from + sizeof word <= text.size(); from += sizeof word) {
    std::memcpy(&word, text.data() + from, sizeof word);
    if ((word & 0x8080808080808080ULL) != 0) break;
  }
  while (from < text.size() && is_ascii(text[from])) ++from;
  return from;
}

int next_checked(std::string_view text, std::size_t& at) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  UChar32 code = 0;
  U8_NEXT(bytes, at, text.size(), code);
  return code;
}

std::string_view valid_prefix(std::string_view text) {
  for (std::size_t at = skip_ascii(text); at < text.size(); at = skip_ascii(text, at)) {
    const std::size_t start = at;
    if (next_checked(text, at) < 0) return text.substr(0, start);
  }
  return text;
}

void append_code_point(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  std::array<std::uint8_t, U8_MAX_LENGTH> bytes{};
  std::size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code);
  text.append(reinterpret_cast<const char*>(bytes.data()), size);
}

bool is_letter_or_digit(char32_t code) {
  return (U_GET_GC_MASK(static_cast<UChar32>(code)) &
          (U_GC_L_MASK | U_GC_ND_MASK | U_GC_NL_MASK)) != 0;
}

bool holds_letter_or_digit(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    if (is_letter_or_digit(next_code_point(text, at))) return true;
  }
  return false;
}

bool is_invisible(char32_t code) {
  return code >= 0xAD &&
         u_hasBinaryProperty(static_cast<UChar32>(code), UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0;
}

bool is_unspaced(char32_t code) {
  if (code < 0x0E00) return false;
  const int kind = u_getIntPropertyValue(static_cast<UChar32>(code), UCHAR_LINE_BREAK);
  return kind == U_LB_COMPLEX_CONTEXT ||
         ((kind == U_LB_IDEOGRAPHIC || kind == U_LB_CONDITIONAL_JAPANESE_STARTER ||
           kind == U_LB_NONSTARTER) &&
          is_letter_or_digit(code));
}

bool has_endless_marks(std::string_view text) {
  constexpr std::size_t kMostMarks = 512;
  for (std::size_t at = 0, marks = 0; text.size() > 2 * kMostMarks && at < text.size();) {
    const auto code = static_cast<UChar32>(next_code_point(text, at));
    marks = code >= 0x0300 && (U_GET_GC_MASK(code) & U_GC_M_MASK) != 0 ? marks + 1 : 0;
    if (marks > kMostMarks) return true;
  }
  return false;
}

std::string language_of(std::string_view locale) {
  return ascii_lower(locale.substr(0, locale.find_first_of("_-.@")));
}

bool has_dotless_i(std::string_view locale) {
  return !locale.empty() && (language_of(locale) == "tr" || language_of(locale) == "az");
}

std::string to_lower(std::string_view text, std::string_view locale) {
  return has_dotless_i(locale) ? to_lower(lower_turkic_i(text)) : to_lower(text);
}

std::string fold_case(std::string_view text, std::string_view locale) {
  return has_dotless_i(locale) ? fold_case(lower_turkic_i(text)) : fold_case(text);
}

bool folds_past_lower_case(std::string_view text) {
  for (std::size_t at = 0; (at = skip_ascii(text, at)) < text.size();) {
    const auto code = static_cast<UChar32>(next_code_point(text, at));
    if (code == U'Σ' || u_hasBinaryProperty(u_tolower(code), UCHAR_CHANGES_WHEN_CASEFOLDED) != 0)
      return true;
  }
  return false;
}

bool starts_right_to_left(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const UCharDirection direction =
        u_charDirection(static_cast<UChar32>(next_code_point(text, at)));
    if (direction == U_LEFT_TO_RIGHT) return false;
    if (direction == U_RIGHT_TO_LEFT || direction == U_RIGHT_TO_LEFT_ARABIC) return true;
  }
  return false;
}

bool is_lower_case(char32_t code) { return u_islower(static_cast<UChar32>(code)) != 0; }
bool is_upper_case(char32_t code) { return u_isupper(static_cast<UChar32>(code)) != 0; }

std::string lower_turkic_i(std::string_view text) {
  std::string lowered;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t code = next_code_point(text, at);
    // Other languages' rules leave the dot of İ as a mark of its own.
    if (code != 0x0307 || !lowered.ends_with('i'))
      append_code_point(lowered, code == 'I' ? U'ı' : code == U'İ' ? U'i' : code);
  }
  return lowered;
}

std::string to_nfc(std::string_view text) {
  if (is_ascii(text) || has_endless_marks(text)) return std::string(text);
  return mapped([&](auto& sink, UErrorCode& status) {
    nfc_normalizer().normalizeUTF8(0, to_icu_string(text), sink, nullptr, status);
  });
}

std::string to_upper(std::string_view text) {
  return mapped([&](auto& sink, UErrorCode& status) {
    icu::CaseMap::utf8ToUpper("", 0, to_icu_string(text), sink, nullptr, status);
  });
}

std::string capitalised(std::string_view text) {
  std::string result;
  std::size_t at = 0;
  if (!text.empty())
    append_code_point(result, u_totitle(static_cast<UChar32>(next_code_point(text, at))));
  return result.append(text.substr(at));
}

std::string to_lower(std::string_view text) {
  if (is_ascii(text)) return ascii_lower(text);
  return mapped([&](auto& sink, UErrorCode& status) {
    icu::CaseMap::utf8ToLower("", 0, to_icu_string(text), sink, nullptr, status);
  });
}

std::string fold_case(std::string_view text) {
  if (is_ascii(text)) return ascii_lower(text);
  return to_nfc(mapped([&](auto& sink, UErrorCode& status) {
    icu::CaseMap::utf8Fold(U_FOLD_CASE_DEFAULT, to_icu_string(text), sink, nullptr, status);
  }));
}

std::string strip_accents(std::string_view text) {
  if (is_ascii(text) || has_endless_marks(text)) return std::string(text);
  const std::string decomposed = mapped([&](auto& sink, UErrorCode& status) {
    const icu::Normalizer2* nfd = icu::Normalizer2::getNFDInstance(status);
    check_icu(status);
    nfd->normalizeUTF8(0, to_icu_string(text), sink, nullptr, status);
  });
  std::string bare;
  for (std::size_t at = 0; at < decomposed.size();) {
    // The marks of Indic scripts and Thai are vowels that nobody leaves out.
    const char32_t code = next_code_point(decomposed, at);
    const bool is_optional = code < 0x0780 || (code >= 0x1DC0 && code <= 0x1DFF) || code == 0xFB1E;
    if (!is_optional || u_charType(static_cast<UChar32>(code)) != U_NON_SPACING_MARK)
      append_code_point(bare, code);
  }
  return to_nfc(bare);
}

int display_width(char32_t code) {
  if (code < 0x0300) return 1;
  const auto character = static_cast<UChar32>(code);
  const bool joins_syllable = code >= 0x1160 && code <= 0x11FF;
  if (joins_syllable ||
      (U_GET_GC_MASK(character) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0)
    return 0;
  const int width = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for (std::size_t at = 0; at < text.size();) width += display_width(next_code_point(text, at));
  return width;
}

}  // namespace text

std::string printable(std::string_view text) {
  std::string safe;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const int code = text::next_checked(text, at);
    const bool unsafe = code < ' ' || (code >= 0x7F && code < 0xA0);
    safe += unsafe ? text::kReplacementCharacter : text.substr(start, at - start);
  }
  return safe;
}

}  // namespace wordwarp
