#include <fmt/format.h>

#include <set>
#include <utility>

#include "concord/query/plan.hpp"
#include "concord/query/test_compiler.hpp"
#include "concord/query/unspaced.hpp"
#include "text/tokens/normalize.hpp"
#include "text/tokens/tokenizer.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/text_input.hpp"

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
  text::Tokenizer tokenizer(index.schema().has_given_tokens ? TextOptions() : index.text_options());
  text::Token previous{};
  for (const text::Token token : tokenizer.split(text::Chunk(lettered))) {
    // The tokeniser parts Chinese from a Latin letter beside it, but a wildcard must stay joined.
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

/// A query with the locale whose rules of letter case it follows.
struct LocalQuery : Query {
  std::string locale;
};

/// A word as it is compared, whether it comes from the query or from the corpus.
std::string comparable(std::string_view word, const LocalQuery& query) {
  std::string own = query.case_sensitive ? std::string(word) : text::fold_case(word, query.locale);
  return query.ignore_accents && !text::is_ascii(own) ? text::strip_accents(own) : own;
}

/// `typed` is a token of the query. Its wildcards have become control bytes, which no token holds.
TextTest value_test(std::string_view typed, const TextOptions& spelling, const LocalQuery& query) {
  return
      [glob = comparable(text::normalize(typed, spelling), query), &query](std::string_view value) {
        return !value.empty() &&
               (query.case_sensitive ? matches_spelling(glob, value, query.ignore_accents)
                                     : matches_spelling(glob, text::fold_case(value, query.locale),
                                                        query.ignore_accents));
      };
}

TokenTest test_for(const IndexData& index, const LayerView& layer, std::string_view typed,
                   const LocalQuery& query, const Context& context) {
  const std::string cased = text::normalize(typed, layer.spelling());
  const bool is_by_type =
      layer.is_word() && (query.case_sensitive || !text::has_dotless_i(query.locale));
  if (is_by_type && !query.ignore_accents && std::ranges::none_of(cased, is_wildcard))
    return TokenTest::of_word(index, text::fold_case(cased),
                              query.case_sensitive ? std::optional(cased) : std::nullopt);
  if (layer.is_word() && cased == std::string{kAnyRun}) return TokenTest::any(index);
  if (!is_by_type || query.case_sensitive)
    return TokenTest::of_value(index, layer, value_test(typed, layer.spelling(), query), context);
  const auto matches = [&, glob = comparable(cased, query)](std::string_view type) {
    return matches_spelling(glob, type, query.ignore_accents);
  };
  return TokenTest::of_forms(index, select_by_type(index, matches, context));
}

Node add_token(Plan& plan, TokenTest test) {
  plan.tests.push_back(std::move(test));
  return Node::token(plan.tests.size() - 1);
}

/// Matches a contraction whose first word passes the test, with all its later words.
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

/// Returns the value with a plain space for each separator, or nothing if it has no separator.
std::string spaced(std::string_view value) {
  std::string plain;
  for (std::size_t at = 0; at < value.size();) {
    const char32_t code = text::next_code_point(value, at);
    text::append_code_point(plain, text::is_separator(code) ? ' ' : code);
  }
  return plain.find(' ') == std::string::npos ? "" : plain;
}

/// Cuts the query's words into tokens in every way that the corpus allows. A file may have given
/// several words, such as "New York", as one token.
class PhraseBuilder {
 public:
  PhraseBuilder(Plan& plan, const LayerView& layer, const LocalQuery& query, const Context& context)
      : plan_(&plan), layer_(layer), query_(&query), context_(&context) {}

  void build(const std::vector<std::string>& words) {
    const std::set<std::string> joined =
        words.size() > 1 ? spaced_values() : std::set<std::string>();
    steps_.resize(words.size());
    for (std::size_t first = 0; first < words.size(); ++first) {
      steps_[first].push_back({first + 1, add_word(words[first])});
      std::string run = words[first];
      for (std::size_t last = first + 1; last < words.size() && !joined.empty(); ++last) {
        if (run.append(" ").append(words[last]).size() > text::kMaxWordBytes) break;
        const std::string key = comparable(text::normalize(run, layer_.spelling()), *query_);
        if (joined.contains(key)) steps_[first].push_back({last + 1, add_spaced(key)});
      }
    }
    // The ways to cut the phrase part and meet again. Each stretch between meetings is one choice.
    for (std::size_t first = 0, at = 0, reach = 0; at < words.size(); ++at) {
      reach = std::max(reach, steps_[at].back().end);
      if (reach > at + 1) continue;
      plan_->root.parts.push_back(ways(first, reach));
      first = reach;
    }
  }

 private:
  struct Step {
    std::size_t end;
    Node node;
  };

  [[nodiscard]] std::set<std::string> spaced_values() const {
    std::set<std::string> values;
    std::string storage;
    for (std::uint32_t id = 0; plan_->index->schema().has_given_tokens && id < layer_.values();
         ++id) {
      const std::string plain = spaced(layer_.value(id, storage));
      if (!plain.empty()) values.insert(comparable(plain, *query_));
    }
    return values;
  }

  /// A tagger may have cut the word at its marks, as in "well-known" or "heart,".
  Node add_word(const std::string& word) {
    if (plan_->index->schema().tagger_digest.empty() || !layer_.holds_words() ||
        std::ranges::any_of(word, is_wildcard))
      return add_whole_word(word);
    text::Tokenizer tokenizer({.tokenization = Tokenization::kWordsAndPunctuation});
    const std::span<const text::Token> tokens = tokenizer.split(text::Chunk(word));
    if (tokens.size() < 2) return add_whole_word(word);
    Node parts;
    for (const text::Token token : tokens)
      parts.parts.push_back(add_whole_word(std::string(token.in(word))));
    return {Node::Kind::kChoice, {add_whole_word(word), parts}};
  }

  Node add_whole_word(const std::string& word) {
    const IndexData& index = *plan_->index;
    Node node = add_token(*plan_, test_for(index, layer_, word, *query_, *context_));
    if (!layer_.is_word() || !index.schema().has_contractions) return node;
    TokenTest written = test_for(index, LayerView::contractions(index), word, *query_, *context_);
    if (written.types().empty()) return node;
    return {Node::Kind::kChoice, {node, add_contraction(*plan_, std::move(written), *context_)}};
  }

  Node add_spaced(const std::string& key) {
    const auto fits = [&](std::string_view value) {
      return comparable(spaced(value), *query_) == key;
    };
    return add_token(*plan_, TokenTest::of_value(*plan_->index, layer_, fits, *context_));
  }

  Node ways(std::size_t first, std::size_t end) {
    constexpr std::size_t kMostWays = 1000;
    Node choice{Node::Kind::kChoice};
    for (const Step& step : steps_[first]) {
      if (step.end < end && ++ways_ > kMostWays)
        throw UsageError("the phrase can be cut into tokens in too many ways; shorten it");
      choice.parts.push_back(step.end == end ? step.node
                                             : Node{.parts = {step.node, ways(step.end, end)}});
    }
    return choice.parts.size() == 1 ? choice.parts[0] : choice;
  }

  Plan* plan_;
  LayerView layer_;
  const LocalQuery* query_;
  const Context* context_;
  /// For each word, the tokens that may start with it, the longest last.
  std::vector<std::vector<Step>> steps_;
  std::size_t ways_ = 0;
};

/// Marks that are no tokens cannot be looked for, so "C++" finds every "C".
void tell_of_lost_marks(std::string_view typed, const std::vector<std::string>& words,
                        const Context& context) {
  const auto count_marks = [](std::string_view text) {
    std::size_t marks = 0;
    for (std::size_t at = 0; at < text.size();) {
      const char32_t code = text::next_code_point(text, at);
      const bool is_mark =
          !text::is_separator(code) && !text::is_hyphen(code) && !text::is_invisible(code);
      marks += is_mark && code != '\\' ? 1 : 0;
    }
    return marks;
  };
  std::string sought = fmt::to_string(fmt::join(words, " "));
  std::ranges::replace(sought, kAnyRun, '*');
  std::ranges::replace(sought, kAnyOne, '?');
  if (count_marks(sought) >= count_marks(typed)) return;
  tell(
      context, Severity::kNote,
      fmt::format(
          R"(looking for "{}", since only words are indexed; --tokenize words+punct keeps the marks)",
          sought));
}

/// Splits the text at its bars, unless a part would be blank. A backslash makes a bar literal.
std::vector<std::string> alternatives_in(const std::string& typed) {
  std::vector<std::string> all(1);
  for (std::size_t at = 0; at < typed.size(); ++at) {
    if (typed[at] == '|') {
      all.emplace_back();
    } else {
      all.back() += typed[at += typed.compare(at, 2, "\\|") == 0 ? 1 : 0];
    }
  }
  const auto is_blank = [](const std::string& one) { return trim(one).empty(); };
  return std::ranges::any_of(all, is_blank) ? std::vector{typed} : all;
}

/// Returns the phrase's pattern, and adds its tests to the plan.
Node phrase_for(const LocalQuery& query, const LayerView& layer, Plan& plan,
                const Context& context) {
  const std::vector<std::string> words = split_query(query.words, *plan.index);
  const std::size_t tests = plan.tests.size();
  if (!layer.is_word() || !plan_unspaced_string(query, plan, context))
    PhraseBuilder(plan, layer, query, context).build(words);
  if (plan.tests.size() == tests) {
    throw UsageError(fmt::format(
        "\"{}\" holds no word; to search for punctuation, index with --tokenize words+punct",
        query.words));
  }
  tell_of_lost_marks(query.words, words, context);
  return std::exchange(plan.root, {});
}

}  // namespace

Plan compile_words(const IndexData& index, const Query& given, const Context& context,
                   const std::string& locale) {
  LocalQuery query{given, locale};
  QueryText{query.words, "the query"}.check();
  std::vector<std::string> alternatives = alternatives_in(query.words);
  const std::vector<std::string> first = split_query(alternatives[0], index);
  const LayerView layer = LayerView::require(
      index, settle_layer(index, chosen_layer(query.layer, query.layer_name),
                          value_test(first.empty() ? "" : first[0], {}, query), context));
  // A token may itself hold bars, so the whole text is one more alternative.
  if (alternatives.size() > 1 &&
      (index.schema().has_given_tokens || index.schema().tokenization == Tokenization::kWhitespace))
    alternatives.push_back(query.words);
  Plan plan{&index};
  std::vector<Node> phrases;
  for (std::string& alternative : alternatives) {
    query.words = std::move(alternative);
    phrases.push_back(phrase_for(query, layer, plan, context));
  }
  plan.root = joined(Node::Kind::kChoice, std::move(phrases));
  return plan;
}

}  // namespace wordwarp::concord
