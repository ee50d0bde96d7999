#include "reference/cql.hpp"

#include <unicode/regex.h>

#include <algorithm>
#include <memory>

namespace wordwarp::reference {
namespace {

using Ends = std::set<std::size_t>;
using Words = std::vector<Word>;

Ends ends_from(const Pattern& pattern, const Words& words, const Ends& starts) {
  Ends all;
  for (const std::size_t start : starts) all.merge(pattern.ends(words, start));
  return all;
}

}  // namespace

WordTest has_value(std::size_t layer, const std::string& pattern, const std::string& flags) {
  const auto spelled = [ignores_accents =
                            flags.find('d') != std::string::npos](const std::string& text) {
    icu::UnicodeString result = icu::UnicodeString::fromUTF8(text);
    return ignores_accents ? result.findAndReplace(u"é", u"e").findAndReplace(u"É", u"E") : result;
  };
  UErrorCode status = U_ZERO_ERROR;
  const auto matcher = std::make_shared<icu::RegexMatcher>(
      spelled(pattern), flags.find('c') != std::string::npos ? UREGEX_CASE_INSENSITIVE : 0, status);
  return {std::array{"word", "lemma", "pos"}.at(layer) + ("=\"" + pattern) +
              (flags.empty() ? "\"" : "\"%" + flags),
          [=](const Word& word) {
            const icu::UnicodeString value = spelled(word.layers.at(layer));
            UErrorCode ignored = U_ZERO_ERROR;
            return matcher->reset(value).matches(ignored) != 0;
          }};
}

WordTest both(const WordTest& a, const WordTest& b) {
  return {a.cql + " & " + b.cql, [=](const Word& word) { return a.holds(word) && b.holds(word); }};
}

WordTest either(const WordTest& a, const WordTest& b) {
  return {"(" + a.cql + " | " + b.cql + ")",
          [=](const Word& word) { return a.holds(word) || b.holds(word); }};
}

WordTest opposite(const WordTest& a) {
  return {"!(" + a.cql + ")", [=](const Word& word) { return !a.holds(word); }};
}

Pattern token(const WordTest& test) {
  return {"[" + test.cql + "]", [=](const Words& words, std::size_t at) {
            return at < words.size() && test.holds(words[at]) ? Ends{at + 1} : Ends();
          }};
}

Pattern sentence_edge() {
  return {"<s>", [](const Words& words, std::size_t at) {
            return at == words.size() || words[at].starts_sentence ? Ends{at} : Ends();
          }};
}

Pattern then(const Pattern& a, const Pattern& b) {
  return {a.cql + " " + b.cql, [=](const Words& words, std::size_t at) {
            return ends_from(b, words, a.ends(words, at));
          }};
}

Pattern choice(const Pattern& a, const Pattern& b) {
  return {"(" + a.cql + " | " + b.cql + ")", [=](const Words& words, std::size_t at) {
            Ends all = a.ends(words, at);
            all.merge(b.ends(words, at));
            return all;
          }};
}

Pattern repeated(const Pattern& a, std::size_t least, std::size_t most, const std::string& cql) {
  return {"(" + a.cql + ")" + cql, [=](const Words& words, std::size_t at) {
            Ends all;
            Ends reached{at};
            for (std::size_t times = 0; times <= most && !reached.empty(); ++times) {
              if (times >= least)
                std::erase_if(reached, [&](std::size_t end) { return !all.insert(end).second; });
              reached = ends_from(a, words, reached);
            }
            return all;
          }};
}

std::vector<Match> find(const AnnotatedCorpus& corpus, const Pattern& pattern, bool within_sentence,
                        bool longest, int first_year) {
  std::vector<Match> matches;
  for (std::size_t document = 0; document < corpus.size(); ++document) {
    const Words& words = corpus[document].words;
    for (std::size_t start = 0; start < words.size() && corpus[document].year >= first_year;
         ++start) {
      std::size_t limit = start + 1;
      while (limit < words.size() && !(within_sentence && words[limit].starts_sentence)) ++limit;
      Ends ends = pattern.ends(words, start);
      std::erase_if(ends, [&](std::size_t end) { return end == start || end > limit; });
      if (ends.empty()) continue;
      const std::size_t end = longest ? *ends.rbegin() : *ends.begin();
      if (std::ranges::none_of(matches, [&](const Match& earlier) {
            return earlier[0] == document && earlier[2] >= end;
          }))
        matches.push_back({document, start, end});
    }
  }
  return matches;
}

}  // namespace wordwarp::reference
