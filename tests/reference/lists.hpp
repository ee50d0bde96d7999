#pragma once

#include <map>
#include <string>
#include <vector>

#include "reference/annotated.hpp"

/// Lists from maps of strings, with the formulas as the textbooks write them.
namespace wordwarp::reference {

/// Each label's numbers, in the order of the columns.
using Table = std::map<std::string, std::vector<double>>;

struct Counting {
  const AnnotatedCorpus* corpus;
  std::size_t layer;
  bool folds_case;
  /// The subcorpus is the documents from this year on, and the reference all earlier ones.
  int first_year;
  std::string stop_word;
  double min_count;

  [[nodiscard]] Table ngrams(std::size_t n) const;
  [[nodiscard]] Table collocates(const std::vector<Match>& hits, int first, int last,
                                 bool counts_hits) const;
  [[nodiscard]] Table keywords() const;
  /// Of every word, over so many equal parts, or with 0 over the documents.
  [[nodiscard]] Table dispersion(std::size_t parts) const;
};

}  // namespace wordwarp::reference
