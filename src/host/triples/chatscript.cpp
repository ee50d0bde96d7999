#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "base/context.hpp"
#include "text/documents/lines.hpp"
#include "text/unicode.hpp"
#include "triples/store_file.hpp"
#include "triples/terms.hpp"
#include "wordwarp/triples.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace triples {
namespace {

/// The facts that ChatScript's usual pool of 800,000 has left after its own dictionary and
/// concepts.
constexpr std::uint64_t kFreeFacts = 637'000;

/// A plain word is letters and digits, with `_`, `-` or `'` between them. No keyword, comment,
/// quote, variable or bracket of ChatScript's can be made of those. Modifier letters are refused
/// since they look like quotes, and `null` since it means no value.
bool is_plain_word(std::string_view word) {
  constexpr std::size_t kLongest = 100;
  if (word.size() > kLongest || !text::is_utf8(word) || text::to_lower(word) == "null")
    return false;
  bool follows_letter = false;
  for (std::size_t at = 0; at < word.size();) {
    const char32_t code = text::next_code_point(word, at);
    const bool is_letter = text::is_letter_or_digit(code) && (code < 0x2B0 || code > 0x2FF);
    if (!is_letter && !(follows_letter && (code == '_' || code == '-' || code == '\'')))
      return false;
    follows_letter = is_letter;
  }
  return follows_letter;
}

/// The ChatScript word for a term: the word itself, an IRI's last part or a literal's text. It is
/// empty if that is no plain word.
std::string token_of(std::string_view term) {
  TermParts parts = split_term(term);
  std::string& token = parts.value;
  if (parts.kind == TermKind::kBlank) return {};
  if (parts.kind == TermKind::kIri) {
    token = percent_decoded(token.substr(
        token.starts_with(kWordNamespace) ? kWordNamespace.size() : token.find_last_of("/#:") + 1));
  }
  std::ranges::replace(token, ' ', '_');
  return is_plain_word(token) ? token : std::string();
}

std::string concept_name(const std::string& token) {
  std::string name = text::to_lower(token);
  std::ranges::replace_if(name, [](char letter) { return letter == '-' || letter == '\''; }, '_');
  // ChatScript has thousands of concepts of its own, and none may be defined twice.
  return "~ww_" + name;
}

/// The engine gives a few verbs a meaning of its own, which only a plain word may ask for.
std::string verb_of(std::string_view predicate, const std::string& token) {
  const bool is_reserved = text::is_among(token, " member exclude is api-remap ");
  return is_reserved && predicate != word_term(token) ? "ww_" + token : token;
}

/// Notices IRIs that differ only before their last part.
class Names {
 public:
  std::string of(std::string_view term) {
    std::string token = token_of(term);
    if (token.empty() || !term.starts_with('<')) return token;
    const std::string_view first = first_iris_.try_emplace(token, term).first->second;
    if (first != term && merged_.insert(term).second && example_.empty())
      example_ = printable(fmt::format("{} and {}", first, term));
    return token;
  }

  void warn(const Context& context) const {
    if (merged_.empty()) return;
    tell(
        context, Severity::kWarning,
        fmt::format("{} got the same word as another, so ChatScript takes them for one, such as {}",
                    count_of(merged_.size(), "IRI"), example_));
  }

 private:
  std::unordered_map<std::string, std::string_view> first_iris_;
  std::set<std::string_view> merged_;
  std::string example_;
};

class Script {
 public:
  explicit Script(const TextSink& sink) : sink_(&sink) {}

  void add_member(const std::string& word, const std::string& group) {
    summary_.facts += concepts_[concept_name(group)].insert(word).second ? 1 : 0;
  }

  void add_fact(const std::string& subject, const std::string& verb, const std::string& object) {
    if (!std::exchange(has_table_, true))
      text_ +=
          "table: ^ww_facts(^subject ^verb ^object)\n^createfact(^subject ^verb ^object)\nDATA:\n";
    ++summary_.facts;
    append(fmt::format("{} {} {}\n", subject, verb, object));
  }

  void skip() { ++summary_.skipped; }

  ChatScriptSummary finish() {
    constexpr std::size_t kWordsPerLine = 8;
    for (const auto& [name, words] : concepts_) {
      append(fmt::format("\nconcept: {} IGNORESPELLING (", name));
      std::size_t count = 0;
      for (const std::string& word : words)
        append((count++ % kWordsPerLine == 0 ? "\n  " : " ") + word);
      append("\n)\n");
    }
    (*sink_)(text_);
    summary_.concepts = concepts_.size();
    return summary_;
  }

 private:
  void append(std::string_view more) {
    if (text_.append(more).size() >= 65'536) (*sink_)(std::exchange(text_, {}));
  }

  const TextSink* sink_;
  std::string text_{text::kUtf8Bom};
  bool has_table_ = false;
  std::map<std::string, std::set<std::string>> concepts_;
  ChatScriptSummary summary_;
};

}  // namespace
}  // namespace triples

ChatScriptSummary TripleStore::write_chatscript(const TextSink& sink,
                                                const Context& context) const {
  triples::Script script(sink);
  triples::Names nodes;
  triples::Names verbs;
  for (std::size_t number = 0; number < predicates(); ++number) {
    const std::string_view predicate = file_->term(file_->predicates()[number]);
    const bool makes_concepts =
        predicate == triples::kRdfType || predicate == triples::word_term("member");
    const std::string verb =
        makes_concepts ? "member" : triples::verb_of(predicate, verbs.of(predicate));
    const triples::Pairs pairs = file_->pairs(number, triples::kBySubject);
    for (std::uint64_t i = 0; i < pairs.size(); ++i) {
      base::throw_if_cancelled(context);
      const std::string subject = nodes.of(file_->term(pairs.first(i)));
      const std::string object = nodes.of(file_->term(pairs.second(i)));
      if (subject.empty() || verb.empty() || object.empty()) {
        script.skip();
      } else if (makes_concepts) {
        script.add_member(subject, object);
      } else {
        script.add_fact(subject, verb, object);
      }
    }
  }
  const ChatScriptSummary summary = script.finish();
  if (summary.skipped > 0) {
    tell(context, Severity::kWarning,
         fmt::format("left out {} with a term that is no plain word to ChatScript",
                     count_of(summary.skipped, "triple")));
  }
  nodes.warn(context);
  verbs.warn(context);
  if (summary.facts >= triples::kFreeFacts) {
    tell(context, Severity::kWarning,
         fmt::format(
             "{} are more than ChatScript has room for beside its own; start it with fact={}",
             count_of(summary.facts, "fact"), summary.facts + 400'000));
  }
  return summary;
}

}  // namespace wordwarp
