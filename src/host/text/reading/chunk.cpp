#include "text/reading/chunk.hpp"

#include <fmt/core.h>

#include "text/tokens/word_edges.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::text {
namespace {

constexpr std::size_t kMaxChunkBytes = std::size_t{256} << 20;

/// Whether Unicode's rules always end a word between the two. Chinese may have no other place.
bool is_sure_word_break(char32_t before, char32_t after) {
  constexpr std::u32string_view kNeverInWords = U"!?()[]{}<>/|:@。、！？";
  constexpr std::u32string_view kOnlyInNumbers = U",;，；";
  if (kNeverInWords.find(after) != std::u32string_view::npos) return true;
  const bool follows_letter = (before < 0x80 && is_ascii_letter(static_cast<char>(before))) ||
                              (before >= 0x4E00 && before <= 0x9FFF);
  return follows_letter && kOnlyInNumbers.find(after) != std::u32string_view::npos;
}

}  // namespace

void check_uncut_size(const std::string& file, std::size_t bytes) {
  if (bytes < kMaxChunkBytes) return;
  throw InputError(fmt::format(
      "{} runs for {} with no break between words; check that it is text, or try --tokenize words",
      file, format_bytes(bytes)));
}

std::size_t find_cut(std::string_view text, Tokenization tokenization) {
  std::size_t at = text.size() - 1;  // The last character may be incomplete, so it is left out.
  while (at > 0 && is_continuation(text[at])) --at;
  if (at == 0) return 0;
  const bool by_words = tokenization != Tokenization::kWhitespace;
  for (char32_t after = previous_code_point(text, at); at > 0;) {
    const std::size_t between = at;
    const char32_t before = previous_code_point(text, at);
    if (!is_separator(before) && before != kSoftHyphen &&
        (is_separator(after) || (by_words && is_sure_word_break(before, after)))) {
      return between;
    }
    after = before;
  }
  return 0;
}

}  // namespace wordwarp::text
