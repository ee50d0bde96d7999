#pragma once

#include <string>
#include <vector>

namespace wordwarp::reference {

/// Text whose cutting is known, because it was put together from these.
struct Document {
  std::string name;
  std::vector<std::string> words;
  /// One before each word and one after the last.
  std::vector<std::string> gaps;
};

struct Key {
  char side;  ///< L, R or N; or D for the document.
  int distance;
  bool descending;
  bool by_frequency;
};

struct Request {
  /// A regular expression for each word of the phrase.
  std::vector<std::string> patterns;
  bool case_sensitive;
  std::vector<Key> keys;
  std::string locale;
  std::size_t context;
  std::size_t limit;
};

/// The tsv of a search word by word and a stable sort that asks ICU at every comparison.
std::string concordance(const std::vector<Document>& documents, const Request& request);

}  // namespace wordwarp::reference
