#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <span>
#include <vector>

#include "reference/trainer.hpp"
#include "train/run/driver.hpp"
#include "wordwarp/vectors.hpp"

namespace wordwarp::test {

/// Sentences of random length over `words` words, which repeat.
std::vector<std::uint32_t> random_ids(std::size_t tokens, std::uint32_t words, unsigned seed);

/// A Zipfian vocabulary, and the tables that training would make of it.
struct MadeUpWords {
  MadeUpWords(std::uint32_t count, const TrainOptions& options);
  MadeUpWords(const MadeUpWords&) = delete;
  MadeUpWords& operator=(const MadeUpWords&) = delete;

  std::vector<std::uint64_t> counts;
  base::WordList words;
  training::SamplingTables tables;
  training::Layout layout;
};

/// Every model with every loss, input and batching that it can have.
std::vector<TrainOptions> algorithms();
std::string name_algorithm(const testing::TestParamInfo<TrainOptions>& options);

/// Random weights on which an engine and the reference take the same steps.
struct StepTrial {
  TrainOptions options;
  std::vector<std::uint32_t> ids;
  std::uint32_t words = 60;
  double alpha = 0.05;
  /// The order in which the engine is documented to work.
  std::size_t inputs_at_once = 1;
  std::size_t outputs_at_once = 6;
  /// Of the largest change in any weight.
  double tolerance = 2e-4;
  /// Applied to the reference's change in the engine's first input and output row.
  double first_input_share = 1;
  double first_output_share = 1;

  unsigned threads = 1;
  /// Where the ids stand in their corpus.
  std::uint64_t origin = 0;

  /// Fails the test where weights, padding, loss or the count of predictions differ.
  void expect_agreement(const training::EngineFactory& make_engine) const;
};

/// At so low a rate that the order of the updates does not show.
StepTrial first_order_trial(TrainOptions options, int dim, std::size_t tokens);

/// For vectors of a synthetic corpus: how often one of the commonest words has its nearest
/// neighbour in its own topic. Chance is one in eight.
double topic_purity(const Vectors& vectors, std::size_t commonest);

}  // namespace wordwarp::test
