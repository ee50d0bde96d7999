#include "reference/lists.hpp"

#include <unicode/unistr.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace wordwarp::reference {
namespace {

using Text = std::vector<std::string>;

std::string folded(const std::string& word) {
  std::string result;
  return icu::UnicodeString::fromUTF8(word).foldCase().toUTF8String(result);
}

/// Documents outside the subcorpus, or else those inside it, are left empty.
std::vector<Text> texts_of(const Counting& how, bool inside = true) {
  std::vector<Text> texts;
  for (const AnnotatedDocument& document : *how.corpus) {
    Text& text = texts.emplace_back();
    if ((document.year >= how.first_year) != inside) continue;
    for (const Word& word : document.words)
      text.push_back(how.folds_case ? folded(word.layers.at(how.layer))
                                    : word.layers.at(how.layer));
  }
  return texts;
}

Text joined(const std::vector<Text>& texts) {
  Text all;
  for (const Text& text : texts) all.insert(all.end(), text.begin(), text.end());
  return all;
}

double count_in(const Text& text, const std::string& word) {
  return static_cast<double>(std::ranges::count(text, word));
}
double size_of(const Text& text) { return static_cast<double>(text.size()); }
double term(double observed, double expected) {
  return observed > 0 && expected > 0 ? observed * std::log(observed / expected) : 0;
}

/// From the document of each occurrence.
Table table_of(const Counting& how, const std::map<Text, std::multiset<std::size_t>>& occurrences) {
  Table table;
  for (const auto& [words, documents] : occurrences) {
    const auto count = static_cast<double>(documents.size());
    if (count < how.min_count || std::ranges::count(words, how.stop_word, folded) > 0) continue;
    std::string label;
    for (const std::string& word : words) label += (label.empty() ? "" : " ") + word;
    table[label] = {count, 1e6 * count / size_of(joined(texts_of(how))),
                    static_cast<double>(std::set(documents.begin(), documents.end()).size())};
  }
  return table;
}

}  // namespace

Table Counting::ngrams(std::size_t n) const {
  const std::vector<Text> texts = texts_of(*this);
  std::map<Text, std::multiset<std::size_t>> occurrences;
  for (std::size_t document = 0; document < texts.size(); ++document) {
    for (std::size_t at = 0; at + n <= texts[document].size(); ++at)
      occurrences[{&texts[document][at], &texts[document][at] + n}].insert(document);
  }
  return table_of(*this, occurrences);
}

Table Counting::collocates(const std::vector<Match>& hits, int first, int last,
                           bool counts_hits) const {
  const std::vector<Text> texts = texts_of(*this);
  std::set<std::pair<std::size_t, std::size_t>> in_windows;
  for (const auto& [document, start, end] : hits) {
    for (int offset = first; offset <= last; ++offset) {
      const std::size_t at = offset < 0 ? start + offset : end - 1 + offset;
      if (offset != 0 && at < texts[document].size()) in_windows.emplace(document, at);
    }
  }
  std::map<Text, std::multiset<std::size_t>> occurrences;
  for (const auto& [document, at] : in_windows) occurrences[{texts[document][at]}].insert(document);
  Table table = table_of(*this, occurrences);
  const double n = size_of(joined(texts));
  const auto f1 = static_cast<double>(hits.size());
  const double r = counts_hits ? f1 : static_cast<double>(in_windows.size());
  for (auto& [word, row] : table) {
    const double o = row[0];
    const double f2 = count_in(joined(texts), word);
    const double e = r * f2 / n;
    const double if_possible = std::min({r - o, n - r - f2 + o}) < 0 ? NAN : 1;
    const double ll = 2 * (term(o, e) + term(r - o, r - e) + term(f2 - o, f2 - e) +
                           term(n - r - f2 + o, (n - r) * (n - f2) / n));
    row.insert(
        row.end(),
        {f2, e, std::log2(o / e), std::log2(std::pow(o, 3) / e), (o - e) / std::sqrt(o),
         (o - e) / std::sqrt(e), if_possible * ll, 14 + std::log2(2 * o / (f1 + f2)),
         if_possible * ((o / r) - ((f2 - o) / (n - r))), if_possible * std::copysign(ll, o - e)});
  }
  return table;
}

Table Counting::keywords() const {
  const Text other = joined(texts_of(*this, false));
  const double c = size_of(joined(texts_of(*this)));
  const double d = size_of(other);
  Table table = ngrams(1);
  for (const std::string& word : other) {
    if (min_count <= 1 && folded(word) != stop_word) table.try_emplace(word, 3);
  }
  for (auto& [word, row] : table) {
    const double a = row[0];
    const double b = count_in(other, word);
    const double ll = 2 * (term(a, c * (a + b) / (c + d)) + term(b, d * (a + b) / (c + d)));
    const double ratio = std::log2((std::max(a, 0.5) / c) / (std::max(b, 0.5) / d));
    const double lead = (a / c) - (b / d);
    row.insert(row.end(),
               {b, 1e6 * b / d, ll, ratio * lead < 0 ? 0 : ratio,
                ((1e6 * a / c) + 1) / ((1e6 * b / d) + 1), 100 * (((a / c) / (b / d)) - 1),
                1 - std::erf(std::sqrt(std::abs(ll) / 2)), std::copysign(ll, lead)});
  }
  return table;
}

Table Counting::dispersion(std::size_t parts) const {
  std::vector<Text> texts = texts_of(*this);
  const Text all = joined(texts);
  if (parts > 0) texts.clear();
  for (std::size_t part = 0; part < parts; ++part)
    texts.emplace_back(all.data() + (all.size() * part / parts),
                       all.data() + (all.size() * (part + 1) / parts));
  std::erase(texts, Text());
  const auto n = static_cast<double>(texts.size());
  Table table = ngrams(1);
  for (auto& [word, row] : table) {
    double dp = 0;
    double mean = 0;
    double variance = 0;
    for (const Text& text : texts) {
      dp += std::abs((count_in(text, word) / row[0]) - (size_of(text) / size_of(all))) / 2;
      mean += count_in(text, word) / size_of(text) / n;
    }
    for (const Text& text : texts)
      variance += std::pow((count_in(text, word) / size_of(text)) - mean, 2) / n;
    row.insert(row.end(), {dp, 1 - (std::sqrt(variance) / mean / std::sqrt(n - 1))});
  }
  return table;
}

}  // namespace wordwarp::reference
