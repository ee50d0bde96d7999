#include <fmt/core.h>

#include "concord/query/plan.hpp"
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
std::vector<std::string> split_query(std::string_view query, const IndexData& index) {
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
  // Tokens that a file gave follow no rule, but that spaces part them.
  text::Tokenizer tokenizer(index.setting(kHasGivenTokens) != 0 ? TextOptions()
                                                                : index.text_options());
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

/// `typed` is a token of the query with its wildcards made controls, which no token holds.
TokenTest test_for(const IndexData& index, Attribute attribute, std::string_view typed,
                   const Query& query, const Context& context) {
  const std::string cased =
      text::normalize(typed, attribute == kPosValue ? TextOptions() : index.text_options());
  std::string glob = query.case_sensitive ? cased : text::fold_case(cased);
  const bool is_word = attribute == kWordValue;
  if (is_word && !query.ignore_accents && std::ranges::none_of(glob, is_wildcard))
    return TokenTest::of_word(index, text::fold_case(cased),
                              query.case_sensitive ? std::optional(cased) : std::nullopt);
  if (is_word && glob == std::string{kAnyRun}) return TokenTest::any(index);
  if (query.ignore_accents) glob = text::strip_accents(glob);
  const auto matches = [&](std::string_view value) {
    return matches_spelling(glob, value, query.ignore_accents);
  };
  if (is_word && !query.case_sensitive)
    return TokenTest::of_forms(index, select_by_type(index, matches, context));
  const auto matches_value = [&](std::string_view value) {
    return !value.empty() &&
           (query.case_sensitive ? matches(value) : matches(text::fold_case(value)));
  };
  return TokenTest::of_forms(index,
                             select_by_value(index, {index, attribute}, matches_value, context));
}

Node add_token(Plan& plan, TokenTest test) {
  plan.tests.push_back(std::move(test));
  return Node::token(plan.tests.size() - 1);
}

/// A first word that passes the test, and all the others.
Node add_contraction(Plan& plan, TokenTest first, const Context& context) {
  const IndexData& index = *plan.index;
  const auto has_no_text = [&](std::uint32_t form) { return index.form(form).token_size == 0; };
  const Node later =
      add_token(plan, TokenTest::of_forms(index, select_forms(index, has_no_text, context)));
  return {.parts = {
              add_token(plan, std::move(first)),
              {.kind = Node::Kind::kRepeat, .parts = {later}, .least = 1, .most = Node::kUnbounded},
              {Node::Kind::kWordEdge}}};
}

}  // namespace

Plan compile_words(const IndexData& index, const Query& query, const Context& context) {
  QueryText{query.words, "the query"}.check();
  static_cast<void>(index.layer(query.layer));
  Plan plan{&index};
  for (const std::string& word : split_query(query.words, index)) {
    Node& node = plan.root.parts.emplace_back(add_token(
        plan, test_for(index, static_cast<Attribute>(query.layer), word, query, context)));
    if (query.layer != Layer::kWord || !index.has(kContraction)) continue;
    TokenTest written = test_for(index, kContraction, word, query, context);
    if (!written.types().empty())
      node = {Node::Kind::kChoice, {node, add_contraction(plan, std::move(written), context)}};
  }
  if (plan.tests.empty()) {
    throw UsageError(fmt::format(
        "\"{}\" holds no word; to search for punctuation, index with --tokenize words+punct",
        query.words));
  }
  return plan;
}

}  // namespace wordwarp::concord
