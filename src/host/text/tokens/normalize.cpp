#include "text/tokens/normalize.hpp"

#include <unicode/uchar.h>

#include "text/unicode.hpp"

namespace wordwarp::text {
namespace {

constexpr char32_t kSoftHyphen = 0xAD;

std::string respell(std::string_view token, const TextOptions& options) {
  const bool by_words = options.tokenization != Tokenization::kWhitespace;
  std::string word;
  for (std::size_t at = 0; at < token.size();) {
    char32_t code = next_code_point(token, at);
    if (by_words && code == kSoftHyphen) continue;
    if (by_words && (code == U'’' || code == U'‘')) code = '\'';
    if (by_words && is_hyphen(code)) code = '-';
    if (options.zero_digits && u_isdigit(static_cast<UChar32>(code)) != 0) code = '0';
    append_code_point(word, code);
  }
  return word;
}

}  // namespace

std::string normalize(std::string_view token, const TextOptions& options) {
  if (is_ascii(token) && !options.zero_digits) {
    return options.lowercase ? to_lower(token) : std::string(token);
  }
  const std::string word = to_nfc(respell(token, options));
  return options.lowercase ? to_nfc(to_lower(word)) : word;
}

}  // namespace wordwarp::text
