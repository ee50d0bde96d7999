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

bool is_one_hyphen(std::string_view text) {
  std::size_t at = 0;
  return !text.empty() && is_hyphen(next_code_point(text, at)) && at == text.size();
}

}  // namespace

void split_at_separators(std::string_view text, Token run, std::vector<Token>& tokens) {
  std::size_t begin = run.begin;
  for (std::size_t at = begin; at < run.end;) {
    const std::size_t end = at;
    if (!is_separator(next_code_point(text, at))) continue;
    if (begin < end) tokens.push_back(make_token(begin, end));
    begin = at;
  }
  if (begin < run.end) tokens.push_back(make_token(begin, run.end));
}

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
  const std::span<const Token> runs = find_runs(text.size());
  if (std::ranges::all_of(classes_.special, [](std::uint64_t bits) { return bits == 0; })) {
    return runs;
  }
  tokens_.clear();
  const Token* plain = runs.data();  // The first of some runs that are tokens already.
  for (const Token& run : runs) {
    if (!is_special(run)) continue;
    tokens_.insert(tokens_.end(), std::exchange(plain, &run + 1), &run);
    split_run(text, run);
  }
  tokens_.insert(tokens_.end(), plain, runs.data() + runs.size());
  if (by_words && options_.tokenizer_version > 1) join_broken_words(text, tokens_);
  if (by_words && options_.keep_hyphens) join_hyphenated(text);
  return tokens_;
}

std::span<const Token> Tokenizer::find_runs(std::size_t text_bytes) {
  // Edges alternate between a run's begin and its end, so they are written as a flat list.
  constexpr std::size_t kBurst = 8;
  runs_.resize(std::max(runs_.size(), (text_bytes / 2) + kBurst));
  auto* edges = reinterpret_cast<unsigned char*>(runs_.data());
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
  return {runs_.data(), count / 2};
}

bool Tokenizer::is_special(Token run) const {
  constexpr std::uint32_t kBitsAtOnce = 56;
  const std::uint32_t length = run.end - run.begin;
  if (length > kBitsAtOnce) return true;
  std::uint64_t bits = 0;
  std::memcpy(&bits, reinterpret_cast<const char*>(classes_.special.data()) + (run.begin / 8),
              sizeof bits);
  return (bits >> (run.begin % 8)) << (64 - length) != 0;
}

void Tokenizer::split_run(std::string_view text, Token run) {
  const bool keep_punctuation = options_.tokenization == Tokenization::kWordsAndPunctuation;
  if (options_.tokenization == Tokenization::kWhitespace) {
    split_at_separators(text, run, tokens_);
  } else if (const Token word{run.begin, run.end - 1};
             (text[word.end] == ',' || text[word.end] == '.') && word.begin < word.end &&
             !is_special(word)) {
    // The commonest case: a plain word before a comma or a full stop.
    tokens_.push_back(word);
    if (keep_punctuation) tokens_.push_back({word.end, run.end});
  } else {
    const std::size_t first = tokens_.size();
    if (!split_simple(text, run, keep_punctuation, tokens_))
      icu_.split(text, run, keep_punctuation, tokens_);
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
