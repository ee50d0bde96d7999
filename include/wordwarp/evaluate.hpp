#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "wordwarp/context.hpp"
#include "wordwarp/vectors.hpp"

namespace wordwarp {

/// Words are matched without regard to case; of several spellings, the first row counts.
struct EvaluationOptions {
  /// Only the first words, which are the most frequent, are known or can be an answer.
  std::size_t most_frequent = 300'000;
  /// Of the test file; as `TextOptions::encoding`.
  std::string encoding;
};

struct AnalogyTally {
  std::string section;
  std::size_t correct = 0;
  std::size_t answered = 0;
  std::size_t skipped = 0;  ///< For holding an unknown word.

  /// Of those answered; none if none was.
  [[nodiscard]] std::optional<double> accuracy() const {
    if (answered == 0) return std::nullopt;
    return static_cast<double>(correct) / static_cast<double>(answered);
  }
};

struct AnalogyScore {
  AnalogyTally total;
  std::vector<AnalogyTally> sections;
};

/// Scores lines `a b c d`, under headings `: section`, by 3CosAdd with a, b and c excluded.
AnalogyScore score_analogies(const Vectors& vectors, const std::string& path,
                             const EvaluationOptions& options = {}, const Context& context = {});

struct SimilarityScore {
  /// With average ranks for ties. None with under two pairs, or if one side is constant.
  std::optional<double> spearman;
  std::size_t scored = 0;
  std::size_t skipped = 0;  ///< For holding an unknown word.
};

/// Compares cosines with the ratings in rows `word word rating`.
SimilarityScore score_similarity(const Vectors& vectors, const std::string& path,
                                 const EvaluationOptions& options = {},
                                 const Context& context = {});

}  // namespace wordwarp
