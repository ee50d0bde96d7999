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

/// How vectors are scored against a test file. By default words are matched without regard to case,
/// and of several spellings the first row counts.
struct EvaluationOptions {
  /// Only this many of the first words, which are the most frequent, count as known or can be an
  /// answer.
  std::size_t most_frequent = 300'000;
  /// The test file's encoding, named as for `TextOptions::encoding`.
  std::string encoding;
  AnalogyRule rule = AnalogyRule::kAdd;
  /// How sentences are cut into words.
  TextOptions sentences{.tokenization = Tokenization::kWords, .lowercase = true};
  /// For analogies and pairs: words are matched exactly.
  bool case_sensitive = false;
  /// If this is set, an analogy with an unknown word counts as wrong, and a pair with one has a
  /// cosine of 0. Both still count as `skipped`.
  bool scores_unknown = false;
};

/// The results for one section of an analogy file, or for all of it.
struct AnalogyTally {
  std::string section;
  std::size_t correct = 0;
  std::size_t answered = 0;
  std::size_t skipped = 0;  ///< How many hold an unknown word.
  /// The questions that were answered rightly and wrongly. Only a section's tally has them.
  std::vector<std::array<std::string, 4>> right;
  std::vector<std::array<std::string, 4>> wrong;

  /// The fraction of the answered questions that were right, or nothing if none was answered.
  [[nodiscard]] std::optional<double> accuracy() const {
    if (answered == 0) return std::nullopt;
    return static_cast<double>(correct) / static_cast<double>(answered);
  }
};

struct AnalogyScore {
  AnalogyTally total;
  std::vector<AnalogyTally> sections;
};

/// Scores a file of analogies: lines `a b c d`, for "a is to b as c is to d", under headings
/// `: section`. The words a, b and c are excluded as answers.
AnalogyScore score_analogies(const Vectors& vectors, const std::string& path,
                             const EvaluationOptions& options = {}, const Context& context = {});

struct SimilarityScore {
  /// Spearman's correlation of cosines and ratings, with average ranks for ties. It is empty with
  /// under two pairs, or if either side is constant.
  std::optional<double> spearman;
  std::size_t scored = 0;
  std::size_t skipped = 0;  ///< How many hold an unknown word.
  std::optional<double> pearson;
};

/// Scores a file of rows `word word rating`, by comparing each pair's cosine with its rating.
SimilarityScore score_similarity(const Vectors& vectors, const std::string& path,
                                 const EvaluationOptions& options = {},
                                 const Context& context = {});

/// The result of `score_assin`, over the test pairs.
struct SentenceScore {
  /// Pearson's correlation of predictions and ratings. It is empty if either side is constant.
  std::optional<double> pearson;
  /// The mean squared error of the predictions.
  double mse = 0;
  std::size_t pairs = 0;
  /// The pairs in which a sentence has no known word. Their cosine is taken as 0.
  std::size_t empty_pairs = 0;
  std::size_t known_tokens = 0;
  std::size_t unknown_tokens = 0;
};

/// Scores vectors on ASSIN's sentence similarity task. A pair's rating is predicted from the cosine
/// of its sentences' mean vectors, by the least-squares line through the training pairs.
SentenceScore score_assin(const Vectors& vectors, const std::string& train_path,
                          const std::string& test_path, const EvaluationOptions& options = {},
                          const Context& context = {});

}  // namespace wordwarp
