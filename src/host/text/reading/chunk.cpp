#include "text/reading/chunk.hpp"

#include <fmt/core.h>

#include <utility>

#include "text/tokens/sentence_breaks.hpp"
#include "text/tokens/word_edges.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::text {
namespace {

constexpr std::size_t kMaxChunkBytes = std::size_t{256} << 20;

/// Whether Unicode's rules always end a word between the two characters. Chinese text may have no
/// other place to cut.
bool is_sure_word_break(char32_t before, char32_t after) {
  constexpr std::u32string_view kNeverInWords = U"!?()[]{}<>/|:@。、！？";
  constexpr std::u32string_view kOnlyInNumbers = U",;，；";
  if (kNeverInWords.find(after) != std::u32string_view::npos) return true;
  const bool follows_letter = (before < 0x80 && is_ascii_letter(static_cast<char>(before))) ||
                              (before >= 0x4E00 && before <= 0x9FFF);
  return follows_letter && kOnlyInNumbers.find(after) != std::u32string_view::npos;
}

std::size_t last_word_end(std::string_view text, Tokenization tokenization) {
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

/// Returns the end of a paragraph, or else of a sentence, near the text's end. Failing both, it
/// returns the end of the last word before a space.
std::size_t last_sentence_end(std::string_view text, SentenceUnit unit) {
  constexpr std::size_t kLongestAbbreviation = 6;
  constexpr std::size_t kMostBytesBack = 8192;
  const std::size_t last = last_word_end(text, Tokenization::kWhitespace);
  std::size_t after_stop = 0;
  for (std::size_t cut = last, later = cut, earlier = 0;
       cut > std::max(text.size() / 2, last - std::min(last, kMostBytesBack));
       later = std::exchange(cut, earlier)) {
    if (ends_paragraph(text.substr(cut, later - cut), unit)) return cut;
    earlier = last_word_end(text.substr(0, cut), Tokenization::kWhitespace);
    std::size_t at = cut;
    if (after_stop == 0 && cut - earlier > kLongestAbbreviation + 2 &&
        may_end_sentence(previous_code_point(text, at)))
      after_stop = cut;
  }
  return after_stop > 0 ? after_stop : last;
}

}  // namespace

void check_uncut_size(const std::string& file, std::size_t bytes) {
  if (bytes < kMaxChunkBytes) return;
  throw InputError(fmt::format(
      "{} runs for {} with no break between words; check that it is text, or try --tokenize words",
      file, format_bytes(bytes)));
}

std::optional<LayerId> Chunk::find_layer(std::string_view name) const {
  for (std::size_t layer = 0; layer < layer_names.size(); ++layer) {
    if (layer_names[layer] == name) return static_cast<LayerId>(layer);
  }
  return std::nullopt;
}

std::size_t find_cut(std::string_view text, const TextOptions& options) {
  if (options.tagger.empty()) return last_word_end(text, options.tokenization);
  const std::size_t cut = last_sentence_end(text, options.sentences);
  return cut > 0 ? cut : last_word_end(text, Tokenization::kWords);
}

}  // namespace wordwarp::text
