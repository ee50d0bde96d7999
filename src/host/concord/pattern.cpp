#include "concord/pattern.hpp"

#include <fmt/core.h>

#include "base/context.hpp"
#include "base/format.hpp"
#include "base/parallel.hpp"
#include "text/normalize.hpp"
#include "text/tokenizer.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::concord {
namespace {

constexpr char kAnyRun = '\x01';
constexpr char kAnyOne = '\x02';

bool is_wildcard(char byte) { return byte == kAnyRun || byte == kAnyOne; }

/// On a mismatch only the last `*` takes more, so the time is at most the lengths' product.
bool glob_matches(std::string_view glob, std::string_view word) {
  std::size_t g = 0;
  std::size_t after_star = 0;
  std::size_t retry = 0;
  for (std::size_t w = 0; w < word.size();) {
    const char wanted = g < glob.size() ? glob[g] : '\0';
    if (wanted == kAnyRun) {
      after_star = ++g;
      retry = w;
    } else if (wanted == kAnyOne) {
      ++g;
      text::next_code_point(word, w);
    } else if (g < glob.size() && wanted == word[w]) {
      ++g;
      ++w;
    } else if (after_star > 0) {
      text::next_code_point(word, retry);
      w = retry;
      g = after_star;
    } else {
      return false;
    }
  }
  return glob.find_first_not_of(kAnyRun, g) == std::string_view::npos;
}

bool matches_spelling(std::string_view glob, std::string_view word, bool ignore_accents) {
  if (!ignore_accents || text::is_ascii(word)) return glob_matches(glob, word);
  return glob_matches(glob, text::strip_accents(word));
}

/// The tokeniser sees each wildcard as a letter, so that it stays in its word.
std::vector<std::string> split_query(std::string_view query, const TextOptions& options) {
  std::string marked;
  std::string lettered;
  for (std::size_t at = 0; at < query.size(); ++at) {
    const bool escaped = query.substr(at).starts_with("\\*") || query.substr(at).starts_with("\\?");
    char byte = query[at += escaped ? 1 : 0];
    if (is_wildcard(byte)) byte = ' ';
    if (!escaped && (byte == '*' || byte == '?')) byte = byte == '*' ? kAnyRun : kAnyOne;
    marked += byte;
    lettered += is_wildcard(byte) ? 'x' : byte;
  }
  std::vector<std::string> words;
  text::Tokenizer tokenizer(options);
  text::Token previous{};
  for (const text::Token token : tokenizer.split(text::Chunk(lettered))) {
    // Chinese is cut from a Latin letter beside it, but not meant to be from a wildcard.
    const bool joins = !words.empty() && previous.end == token.begin &&
                       (is_wildcard(marked[token.begin - 1]) || is_wildcard(marked[token.begin])) &&
                       text::holds_letter_or_digit(previous.in(lettered)) &&
                       text::holds_letter_or_digit(token.in(lettered));
    if (!joins) words.emplace_back();
    words.back() += token.in(marked);
    previous = token;
  }
  return words;
}

}  // namespace

WordPattern::WordPattern(const IndexData& index, std::string_view glob, const Query& query,
                         const Context& context)
    : index_(&index),
      text_(index.text_options()),
      case_sensitive_(query.case_sensitive),
      ignore_accents_(query.ignore_accents),
      cased_glob_(text::normalize(glob, text_)) {
  std::string folded = text::fold_case(cased_glob_);
  if (ignore_accents_) {
    cased_glob_ = text::strip_accents(cased_glob_);
    folded = text::strip_accents(folded);
  } else if (std::ranges::none_of(folded, is_wildcard)) {
    if (const auto type = index.find_type(folded)) types_.push_back(*type);
    return;
  }
  // Folding can lengthen a character, as ß to ss, so `?` narrows nothing until case is known.
  if (case_sensitive_) std::ranges::replace(folded, kAnyOne, kAnyRun);
  std::vector<char> matching(index.types());
  base::parallel_ranges(
      index.types(), 16'384, base::thread_count(context), [&](std::size_t begin, std::size_t end) {
        base::throw_if_cancelled(context);
        for (auto type = static_cast<std::uint32_t>(begin); type < end; ++type) {
          matching[type] =
              static_cast<char>(matches_spelling(folded, index.type(type), ignore_accents_));
        }
      });
  for (std::uint32_t type = 0; type < index.types(); ++type) {
    if (matching[type] != 0) types_.push_back(type);
  }
  if (types_.size() > 1) is_type_.assign(matching.begin(), matching.end());
}

bool WordPattern::matches_case(std::uint32_t form) const {
  return matches_spelling(cased_glob_, text::normalize(index_->form(form).token(), text_),
                          ignore_accents_);
}

Phrase compile(const IndexData& index, const Query& query, const Context& context) {
  if (query.words.size() > kMaxQueryBytes) {
    throw UsageError(fmt::format("the query has {} and the limit is {}; shorten it",
                                 base::count_of(query.words.size(), "byte"),
                                 base::format_count(kMaxQueryBytes)));
  }
  if (!text::is_utf8(query.words))
    throw UsageError("the query is not UTF-8; set the terminal to that");
  Phrase phrase;
  for (const std::string& word : split_query(query.words, index.text_options())) {
    phrase.emplace_back(index, word, query, context);
  }
  if (phrase.empty()) {
    throw UsageError(fmt::format(
        "\"{}\" holds no word; to search for punctuation, index with --tokenize words+punct",
        query.words));
  }
  return phrase;
}

}  // namespace wordwarp::concord
