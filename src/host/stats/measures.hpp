#pragma once

#include <cstdint>

#include "stats/portable/cooccurrence.hpp"

/// The formulas. docs/lists.md states them.
namespace wordwarp::stats {

/// A word's count and the tokens, in the corpus and in the reference.
struct Keyness {
  double count;
  double tokens;
  double reference_count;
  double reference_tokens;

  /// Negative where the word is rarer than in the reference.
  [[nodiscard]] double signed_log_likelihood() const;
  /// The p-value of the log-likelihood, taken as a chi-square with one degree of freedom.
  [[nodiscard]] double p() const;
  [[nodiscard]] double log_ratio() const;
  [[nodiscard]] double simple_maths() const;
  [[nodiscard]] double percent_difference() const;
};

/// Measures how evenly a word is spread. Parts that lack the word need not be added.
class Spread {
 public:
  /// `share_of_hits` and `share_of_corpus` are the part's.
  void add_part(double share_of_hits, double share_of_corpus);

  [[nodiscard]] double dp() const;
  [[nodiscard]] double juilland_d(std::uint64_t parts) const;

 private:
  double overlap_ = 0;
  double sum_ = 0;
  double sum_of_squares_ = 0;
};

inline double per_million(double count, double tokens) { return 1e6 * count / tokens; }

}  // namespace wordwarp::stats
