#include "text/tokens/tokenizer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "text/tokens/simple_breaks.hpp"
#include "text/unicode.hpp"

namespace wordwarp::text {
namespace {

/// Whether the line that starts after the line end at `at` holds nothing but separators.
bool blank_line_follows(std::string_view text, std::size_t at) {
  at += text.substr(at).starts_with("\r\n") ? 2 : 1;
  while (at < text.size()) {
    if (is_line_end(text[at])) return true;
    if (!is_separator(next_code_point(text, at))) break;
  }
  return false;
}

void split_at_separators(std::string_view text, Token piece, std::vector<Token>& tokens) {
  std::size_t begin = piece.begin;
  for (std::size_t at = begin; at < piece.end;) {
    const std::size_t end = at;
    if (!is_separator(next_code_point(text, at))) continue;
    if (begin < end) tokens.push_back(make_token(begin, end));
    begin = at;
  }
  if (begin < piece.end) tokens.push_back(make_token(begin, piece.end));
}

bool is_one_hyphen(std::string_view text) {
  std::size_t at = 0;
  return !text.empty() && is_hyphen(next_code_point(text, at)) && at == text.size();
}

}  // namespace

std::span<const Token> Tokenizer::split(const Chunk& chunk) {
  const std::span<const Token> found =
      split_text(chunk.is_all_given ? chunk.text().substr(0, 0) : chunk.text());
  if (chunk.given.empty()) return found;
  merged_.clear();
  auto next = found.begin();
  for (const GivenToken& given : chunk.given) {
    for (; next != found.end() && next->begin < given.token.end; ++next) {
      if (next->end <= given.token.begin) merged_.push_back(*next);
    }
    merged_.push_back(given.token);
  }
  merged_.insert(merged_.end(), next, found.end());
  return merged_;
}

std::span<const Token> Tokenizer::split_text(std::string_view text) {
  const bool by_words = options_.tokenization != Tokenization::kWhitespace;
  classify_bytes(text, by_words, classes_);
  const std::span<const Token> pieces = find_pieces(text.size());
  if (std::ranges::all_of(classes_.special, [](std::uint64_t bits) { return bits == 0; })) {
    return pieces;
  }
  tokens_.clear();
  const Token* plain = pieces.data();  // The start of a run of pieces that are tokens already.
  for (const Token& piece : pieces) {
    if (!is_special(piece)) continue;
    tokens_.insert(tokens_.end(), std::exchange(plain, &piece + 1), &piece);
    split_piece(text, piece);
  }
  tokens_.insert(tokens_.end(), plain, pieces.data() + pieces.size());
  if (by_words && options_.tokenizer_version > 1) join_broken_words(text, tokens_);
  if (by_words && options_.keep_hyphens) join_hyphenated(text);
  return tokens_;
}

std::span<const Token> Tokenizer::find_pieces(std::size_t text_bytes) {
  // Edges alternate between a piece's begin and its end, so they are written as a flat list.
  constexpr std::size_t kBurst = 8;
  pieces_.resize(std::max(pieces_.size(), (text_bytes / 2) + kBurst));
  auto* edges = reinterpret_cast<unsigned char*>(pieces_.data());
  std::size_t count = 0;
  std::uint64_t carry = 0;
  for (std::size_t block = 0; block < classes_.inside.size(); ++block) {
    const std::uint64_t inside = classes_.inside[block];
    std::uint64_t changes = inside ^ ((inside << 1) | carry);
    carry = inside >> 63;
    // Whole bursts spare a branch for each edge; what is written in excess is written over.
    while (changes != 0) {
      for (std::size_t i = 0; i < kBurst; ++i) {
        const auto edge = static_cast<std::uint32_t>(
            (64 * block) + std::countr_zero(changes | (std::uint64_t{1} << 63)));
        std::memcpy(edges + (count * sizeof edge), &edge, sizeof edge);
        count += changes != 0 ? 1 : 0;
        changes &= changes - 1;
      }
    }
  }
  return {pieces_.data(), count / 2};
}

bool Tokenizer::is_special(Token piece) const {
  constexpr std::uint32_t kBitsAtOnce = 56;
  const std::uint32_t length = piece.end - piece.begin;
  if (length > kBitsAtOnce) return true;
  std::uint64_t bits = 0;
  std::memcpy(&bits, reinterpret_cast<const char*>(classes_.special.data()) + (piece.begin / 8),
              sizeof bits);
  return (bits >> (piece.begin % 8)) << (64 - length) != 0;
}

void Tokenizer::split_piece(std::string_view text, Token piece) {
  const bool keep_punctuation = options_.tokenization == Tokenization::kWordsAndPunctuation;
  if (options_.tokenization == Tokenization::kWhitespace) {
    split_at_separators(text, piece, tokens_);
  } else if (const Token word{piece.begin, piece.end - 1};
             (text[word.end] == ',' || text[word.end] == '.') && word.begin < word.end &&
             !is_special(word)) {
    // Most punctuation is this.
    tokens_.push_back(word);
    if (keep_punctuation) tokens_.push_back({word.end, piece.end});
  } else {
    const std::size_t first = tokens_.size();
    if (!split_simple(text, piece, keep_punctuation, tokens_))
      icu_.split(text, piece, keep_punctuation, tokens_);
    if (options_.tokenizer_version > 1) trim_words(text, elided_, keep_punctuation, first, tokens_);
  }
}

void Tokenizer::join_hyphenated(std::string_view text) {
  const auto hyphenated = [&](Token left, Token right) {
    return is_one_hyphen(Token{left.end, right.begin}.in(text)) &&
           holds_letter_or_digit(right.in(text)) && holds_letter_or_digit(left.in(text));
  };
  // Where punctuation is kept, the hyphen is itself the token in between.
  const std::size_t back = options_.tokenization == Tokenization::kWordsAndPunctuation ? 2 : 1;
  std::size_t kept = 0;
  for (const Token token : tokens_) {
    if (kept >= back && hyphenated(tokens_[kept - back], token)) {
      kept -= back - 1;
      tokens_[kept - 1].end = token.end;
    } else {
      tokens_[kept++] = token;
    }
  }
  tokens_.resize(kept);
}

std::span<const std::uint32_t> Tokenizer::sentence_ends(const Chunk& chunk) {
  sentence_ends_.clear();
  for (std::size_t block = 0; block < classes_.line_ends.size(); ++block) {
    for (std::uint64_t bits = classes_.line_ends[block]; bits != 0; bits &= bits - 1) {
      const std::size_t at = (64 * block) + std::countr_zero(bits);
      if (options_.sentences == SentenceUnit::kLine || blank_line_follows(chunk.text(), at)) {
        sentence_ends_.push_back(static_cast<std::uint32_t>(at));
      }
    }
  }
  return sentence_ends_;
}

}  // namespace wordwarp::text
