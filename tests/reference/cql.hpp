#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "reference/annotated.hpp"

/// Queries that are built up and not parsed. Each has its CQL, and says by brute force where a
/// match from some place can end.
namespace wordwarp::reference {

struct WordTest {
  std::string cql;
  std::function<bool(const Word&)> holds;
};

/// By ICU's regular expressions, and not RE2's. `flags` are CQL's c and d.
WordTest has_value(std::size_t layer, const std::string& pattern, const std::string& flags);
WordTest both(const WordTest& a, const WordTest& b);
WordTest either(const WordTest& a, const WordTest& b);
WordTest opposite(const WordTest& a);

struct Pattern {
  std::string cql;
  std::function<std::set<std::size_t>(const std::vector<Word>&, std::size_t)> ends;
};

Pattern token(const WordTest& test);
Pattern sentence_edge();
Pattern then(const Pattern& a, const Pattern& b);
Pattern choice(const Pattern& a, const Pattern& b);
Pattern repeated(const Pattern& a, std::size_t least, std::size_t most, const std::string& cql);

/// In the documents from that year on.
std::vector<Match> find(const AnnotatedCorpus& corpus, const Pattern& pattern, bool within_sentence,
                        bool longest, int first_year);

}  // namespace wordwarp::reference
