#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "wordwarp/context.hpp"
#include "wordwarp/neighbours.hpp"
#include "wordwarp/text_options.hpp"
#include "wordwarp/vectors.hpp"

namespace wordwarp {

/// Words are matched without regard to case; of several spellings, the first row counts.
struct EvaluationOptions {
  /// Only the first words, which are the most frequent, are known or can be an answer.
  std::size_t most_frequent = 300'000;
  /// Of the test file; as `TextOptions::encoding`.
  std::string encoding;
  AnalogyRule rule = AnalogyRule::kAdd;
  /// How sentences are cut into words.
  TextOptions sentences{.tokenization = Tokenization::kWords, .lowercase = true};
  /// For analogies and pairs: words are matched exactly.
  bool case_sensitive = false;
  /// A question with an unknown word is answered wrongly, and such a pair has a cosine of 0. Both
  /// still count as `skipped`.
  bool scores_unknown = false;
};

struct AnalogyTally {
  std::string section;
  std::size_t correct = 0;
  std::size_t answered = 0;
  std::size_t skipped = 0;  ///< For holding an unknown word.
  /// In a section: the questions themselves.
  std::vector<std::array<std::string, 4>> right;
  std::vector<std::array<std::string, 4>> wrong;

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

/// Scores lines `a b c d`, under headings `: section`, with a, b and c excluded.
AnalogyScore score_analogies(const Vectors& vectors, const std::string& path,
                             const EvaluationOptions& options = {}, const Context& context = {});

struct SimilarityScore {
  /// With average ranks for ties. None with under two pairs, or if one side is constant.
  std::optional<double> spearman;
  std::size_t scored = 0;
  std::size_t skipped = 0;  ///< For holding an unknown word.
  std::optional<double> pearson;
};

/// Compares cosines with the ratings in rows `word word rating`.
SimilarityScore score_similarity(const Vectors& vectors, const std::string& path,
                                 const EvaluationOptions& options = {},
                                 const Context& context = {});

/// Of the test pairs.
struct SentenceScore {
  /// Between the predictions and the ratings. None if either are constant.
  std::optional<double> pearson;
  double mse = 0;
  std::size_t pairs = 0;
  /// Those in which a sentence has no known word, and the cosine is taken as 0.
  std::size_t empty_pairs = 0;
  std::size_t known_tokens = 0;
  std::size_t unknown_tokens = 0;
};

/// ASSIN's sentence similarity. A pair's rating is predicted from the cosine of its sentences' mean
/// vectors, by the least-squares line through the training pairs.
SentenceScore score_assin(const Vectors& vectors, const std::string& train_path,
                          const std::string& test_path, const EvaluationOptions& options = {},
                          const Context& context = {});

}  // namespace wordwarp
