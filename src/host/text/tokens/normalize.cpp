#include "text/tokens/normalize.hpp"

#include <unicode/uchar.h>

#include "text/tokens/word_edges.hpp"
#include "text/unicode.hpp"

namespace wordwarp::text {
namespace {

/// In Persian, in India's scripts and in emoji a joiner changes what is seen.
bool joins_visibly(std::string_view word, char32_t code, std::string_view rest) {
  constexpr char32_t kFirstJoiningLetter = 0x0600;
  std::size_t end = word.size();
  return (code == 0x200C || code == 0x200D) && !word.empty() && !rest.empty() &&
         previous_code_point(word, end) >= kFirstJoiningLetter;
}

std::string respell(std::string_view token, const TextOptions& options) {
  constexpr char32_t kTatweel = 0x0640;
  const bool by_words = options.tokenization != Tokenization::kWhitespace;
  const bool as_seen = by_words && options.tokenizer_version > 1;
  std::string word;
  bool is_broken = false;
  for (std::size_t at = 0; at < token.size();) {
    char32_t code = next_code_point(token, at);
    is_broken = code == kSoftHyphen || (as_seen && is_broken && is_separator(code));
    if (by_words && is_broken) continue;
    if (as_seen && is_invisible(code) && !joins_visibly(word, code, token.substr(at))) continue;
    if (as_seen && code == kTatweel && !word.empty()) continue;
    if (by_words && (code == U'’' || code == U'‘')) code = '\'';
    if (by_words && is_hyphen(code)) code = '-';
    if (options.zero_digits && u_isdigit(static_cast<UChar32>(code)) != 0) code = '0';
    append_code_point(word, code);
  }
  return word;
}

}  // namespace

std::string normalize(std::string_view token, const TextOptions& options) {
  std::string word = is_ascii(token) && !options.zero_digits ? std::string(token)
                                                             : to_nfc(respell(token, options));
  if (!options.lowercase) return word;
  word = to_lower(word, options.locale);
  return is_ascii(word) ? word : to_nfc(word);
}

}  // namespace wordwarp::text
