#include "reference/concordance.hpp"

#include <unicode/coll.h>
#include <unicode/regex.h>

#include <algorithm>
#include <map>
#include <memory>

namespace wordwarp::reference {
namespace {

using Text = icu::UnicodeString;

struct Hit {
  const Document* document;
  std::size_t position;
};

bool matches(const std::string& pattern, const std::string& word, bool case_sensitive) {
  UErrorCode status = U_ZERO_ERROR;
  const Text text = Text::fromUTF8(word);
  icu::RegexMatcher matcher(Text::fromUTF8(pattern), text,
                            case_sensitive ? 0 : UREGEX_CASE_INSENSITIVE, status);
  return matcher.matches(status) != 0;
}

std::vector<Hit> search(const std::vector<Document>& documents, const Request& request) {
  std::vector<Hit> hits;
  for (const Document& document : documents) {
    for (std::size_t at = 0; at + request.patterns.size() <= document.words.size(); ++at) {
      std::size_t next = at;
      const auto matches_next = [&](const std::string& pattern) {
        return matches(pattern, document.words[next++], request.case_sensitive);
      };
      if (std::ranges::all_of(request.patterns, matches_next)) hits.push_back({&document, at});
    }
  }
  return hits;
}

/// Empty past the document's edge.
Text word_at(const Hit& hit, int offset) {
  const std::size_t at = hit.position + offset;
  return at < hit.document->words.size() ? Text::fromUTF8(hit.document->words[at]).foldCase()
                                         : Text();
}

void sort_by_word(std::vector<Hit>& hits, int offset, const Key& key,
                  const icu::Collator& collator) {
  std::map<Text, int> counts;
  for (const Hit& hit : hits) counts[word_at(hit, offset)] += key.by_frequency ? 1 : 0;
  std::ranges::stable_sort(hits, [&](const Hit& a, const Hit& b) {
    Text first = word_at(a, offset);
    Text second = word_at(b, offset);
    if (first.length() == 0 || second.length() == 0)
      return first.length() < second.length() && first.length() == 0;
    if (key.descending) first.swap(second);
    return counts[first] != counts[second] ? counts[first] > counts[second]
                                           : collator.greater(second, first) != 0;
  });
}

std::string flattened(std::string text) {
  for (std::size_t at = 0; (at = text.find("\r\n")) != std::string::npos;) text.erase(at, 1);
  std::ranges::replace_if(text, [](char byte) { return byte == '\n' || byte == '\t'; }, ' ');
  return text;
}

std::string line_of(const Hit& hit, const Request& request) {
  const auto& [name, words, gaps] = *hit.document;
  const std::size_t after = hit.position + request.patterns.size();
  std::string left = hit.position < request.context ? flattened(gaps.front()) : "";
  left.erase(0, left.find_first_not_of(' '));
  std::string node = words[hit.position];
  std::string right;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (at < hit.position && at + request.context >= hit.position) left += words[at] + gaps[at + 1];
    if (at > hit.position && at < after) node += gaps[at] + words[at];
    if (at >= after && at < after + request.context) right += gaps[at] + words[at];
  }
  if (after + request.context > words.size())
    right += gaps.back().substr(0, gaps.back().find_last_not_of(" \t\r\n") + 1);
  return name + '\t' + std::to_string(hit.position) + '\t' + flattened(left) + '\t' +
         flattened(node) + '\t' + flattened(right) + '\n';
}

}  // namespace

std::string concordance(const std::vector<Document>& documents, const Request& request) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::Collator> collator(
      icu::Collator::createInstance(request.locale.c_str(), status));
  std::vector<Hit> hits = search(documents, request);
  const auto length = static_cast<int>(request.patterns.size());
  for (std::size_t k = request.keys.size(); k-- > 0;) {
    const Key& key = request.keys[k];
    if (key.side == 'D') {
      std::ranges::stable_sort(hits, [&](const Hit& a, const Hit& b) {
        return key.descending ? b.document < a.document : a.document < b.document;
      });
    } else if (key.side == 'N') {
      for (int word = length - 1; word >= 0; --word) sort_by_word(hits, word, key, *collator);
    } else {
      sort_by_word(hits, key.side == 'L' ? -key.distance : length - 1 + key.distance, key,
                   *collator);
    }
  }
  std::string table = "document\tposition\tleft\tnode\tright\n";
  for (std::size_t i = 0; i < std::min(hits.size(), request.limit); ++i)
    table += line_of(hits[i], request);
  return table;
}

}  // namespace wordwarp::reference
