#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "reference/examples.hpp"

/// word2vec, fastText and wang2vec, in plain loops over doubles.
namespace wordwarp::reference {

using Row = std::vector<double>;
using Rows = std::vector<Row>;

struct Network {
  Model model = Model::kSkipGram;
  /// For each word, the input rows that it is the mean of.
  std::vector<Words> pieces;
  /// For each word, the nodes that lead to it, with their labels.
  std::vector<std::vector<std::pair<std::size_t, bool>>> paths;
  Rows input;
  /// In a position model, these have a block of columns for each place.
  Rows words;
  Rows nodes;

  [[nodiscard]] std::size_t predictions(const Example& example) const;
  [[nodiscard]] double loss(const Example& example) const;

  /// Each block of that many inputs and outputs takes one gradient step from the values that the
  /// block before left. Returns the loss that it met on the way.
  double train(const Example& example, double alpha, std::size_t inputs_at_once,
               std::size_t outputs_at_once);
  /// One gradient step. Returns the loss before it.
  double train(const WeightedPair& pair, double alpha);
};

}  // namespace wordwarp::reference
