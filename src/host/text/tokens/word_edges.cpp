#include "text/tokens/word_edges.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "text/documents/lines.hpp"
#include "text/tables/delimited.hpp"
#include "text/unicode.hpp"

namespace wordwarp {
namespace text {
namespace {

/// The length in bytes of the apostrophe at `at`, or 0 if there is none.
std::uint32_t apostrophe_at(std::string_view text, std::size_t at) {
  return text.substr(at).starts_with('\'') ? 1 : text.substr(at).starts_with("’") ? 3 : 0;
}

/// Where the elided word at the token's start ends, with its apostrophe; else the token's begin.
std::uint32_t end_of_elided(std::string_view text, Token token, std::string_view elided) {
  constexpr std::uint32_t kLongest = 8;
  for (std::uint32_t at = token.begin + 1; at <= std::min(token.end, token.begin + kLongest);
       ++at) {
    if (const std::uint32_t size = apostrophe_at(text, at); size > 0)
      return is_among(to_lower(Token{token.begin, at}.in(text)), elided) ? at + size : token.begin;
  }
  return token.begin;
}

bool is_all_invisible(std::string_view token) {
  for (std::size_t at = 0; at < token.size();) {
    if (!is_invisible(next_code_point(token, at))) return false;
  }
  return true;
}

Token without_italics(std::string_view text, Token word) {
  if (!holds_letter_or_digit(word.in(text))) return word;
  while (text[word.begin] == '_') ++word.begin;
  while (text[word.end - 1] == '_') --word.end;
  return word;
}

bool ends_at_most_one_line(std::string_view gap) {
  take_line(gap);
  return std::ranges::none_of(gap, is_line_end);
}

}  // namespace

std::string_view elided_words(std::string_view locale) {
  const std::string language = language_of(locale);
  if (language == "fr") return " l d j m n s t c ç qu jusqu lorsqu puisqu quoiqu ";
  if (language == "ca") return " l d m n s t ";
  if (language != "it") return {};
  return " l un d c m n s t v ch gl all coll dall dell nell sull quest quell bell buon sant tutt "
         "mezz "
         "nessun ciascun alcun qualcun anch senz cos com dov quand quant nient ";
}

void trim_words(std::string_view text, std::string_view elided, bool keep_punctuation,
                std::size_t first, std::vector<Token>& tokens) {
  const auto is_plain = [&](Token token) {
    return text[token.begin] != '_' && text[token.end - 1] != '_' &&
           (!keep_punctuation || is_ascii(text[token.begin]) || !is_all_invisible(token.in(text)));
  };
  if (elided.empty() && std::ranges::all_of(std::span(tokens).subspan(first), is_plain)) return;
  const std::vector found(tokens.begin() + static_cast<std::ptrdiff_t>(first), tokens.end());
  tokens.resize(first);
  std::uint32_t covered = 0;
  for (const Token whole : found) {
    if (whole.end <= covered || is_all_invisible(whole.in(text))) continue;
    Token word = without_italics(text, whole);
    if (keep_punctuation && whole.begin < word.begin) tokens.push_back({whole.begin, word.begin});
    while (word.begin < word.end && (covered = end_of_elided(text, word, elided)) > word.begin)
      tokens.push_back({std::exchange(word.begin, covered), covered});
    if (word.begin < word.end) tokens.push_back(word);
    if (keep_punctuation && word.end < whole.end) tokens.push_back({word.end, whole.end});
  }
}

void join_broken_words(std::string_view text, std::vector<Token>& tokens) {
  constexpr std::string_view kMark = "\u00AD";
  if (text.find(kMark) == std::string_view::npos) return;
  const auto continues = [&](Token left, Token right) {
    const std::string_view gap = Token{left.end, right.begin}.in(text);
    std::size_t at = right.begin;
    return left.in(text).ends_with(kMark) && !gap.empty() && trim_start(gap).empty() &&
           ends_at_most_one_line(gap) && is_letter_or_digit(next_code_point(text, at)) &&
           holds_letter_or_digit(left.in(text));
  };
  std::size_t kept = 0;
  for (const Token token : tokens) {
    if (kept > 0 && continues(tokens[kept - 1], token)) {
      tokens[kept - 1].end = token.end;
    } else {
      tokens[kept++] = token;
    }
  }
  tokens.resize(kept);
}

}  // namespace text

bool locale_changes_words(const TextOptions& options) {
  return (options.lowercase && text::has_dotless_i(options.locale)) ||
         (options.tokenization != Tokenization::kWhitespace &&
          !text::elided_words(options.locale).empty());
}

}  // namespace wordwarp
