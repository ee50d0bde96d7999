#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/context.hpp"
#include "text/unicode.hpp"
#include "triples/store_file.hpp"
#include "triples/terms.hpp"
#include "wordwarp/triples.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace triples {
namespace {

constexpr std::uint64_t kUsualFactPool = 800'000;

/// Letters and digits, with `_`, `-` or `'` between them. No keyword, comment, quote, variable or
/// bracket of ChatScript's can be made of those. Modifier letters look like quotes, and `null` is
/// the lack of a value.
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

/// A word itself, an IRI's last part or a literal's text; or nothing.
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
  for (std::size_t number = 0; number < predicates(); ++number) {
    const std::string_view predicate = file_->term(file_->predicates()[number]);
    const bool makes_concepts =
        predicate == triples::kRdfType || predicate == triples::word_term("member");
    const std::string verb = triples::token_of(predicate);
    const triples::Pairs pairs = file_->pairs(number, triples::kBySubject);
    for (std::uint64_t i = 0; i < pairs.size(); ++i) {
      base::throw_if_cancelled(context);
      const std::string subject = triples::token_of(file_->term(pairs.first(i)));
      const std::string object = triples::token_of(file_->term(pairs.second(i)));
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
  if (summary.facts > triples::kUsualFactPool) {
    tell(context, Severity::kWarning,
         fmt::format("{} are more than ChatScript's usual {}; start it with a larger fact=",
                     count_of(summary.facts, "fact"), format_count(triples::kUsualFactPool)));
  }
  return summary;
}

}  // namespace wordwarp
