#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/word_table.hpp"
#include "corpus/corpus_data.hpp"
#include "train/engine.hpp"
#include "wordwarp/checkpoint.hpp"

namespace wordwarp::training {

/// A model's matrices in the caller's memory, such as NumPy's, with no padding. Words lie in the
/// caller's order. A matrix that the model has no use for may be empty.
struct HeldWeights {
  std::span<float> inputs;
  /// A row for every bucket.
  std::span<float> buckets;
  /// These two have a row for each word. The tree's nodes lie as in fastText, with the root last.
  std::span<float> outputs;
  std::span<float> nodes;
  /// The share of its changes that each row takes. Empty lets all rows learn in full.
  std::span<const float> input_shares;
  std::span<const float> bucket_shares;
};

/// Trains weights that the caller holds. It keeps the tables of a vocabulary between calls, so that
/// a short text takes a short time however large the model is.
class HeldModel {
 public:
  /// The options of later calls must agree with these on what shapes the tables: the model, its
  /// dimensions, window, sampling, negatives, softmax and subwords.
  HeldModel(const base::WordList& words, std::span<const std::uint64_t> counts,
            const TrainOptions& options);
  HeldModel(const HeldModel&) = delete;
  HeldModel& operator=(const HeldModel&) = delete;
  ~HeldModel() = default;

  /// Gives random values to the words from `first_new` on, and to used buckets that are all zeros.
  void initialize(const HeldWeights& held, std::size_t first_new, std::uint64_t seed) const;

  struct Trained {
    Loss loss;
    /// The tokens of one epoch whose words are in the vocabulary.
    std::uint64_t tokens = 0;
  };
  /// Trains some of the options' epochs, counted from 0. Words that the model lacks are dropped.
  [[nodiscard]] Trained train(const Corpus& text, const HeldWeights& held,
                              const TrainOptions& options, base::Stretch epochs,
                              const Context& context) const;

  /// The checkpoint lists the words by falling count.
  [[nodiscard]] Checkpoint to_checkpoint(const HeldWeights& held, const TrainOptions& options,
                                         const CorpusOptions& reading, bool is_finished,
                                         const Context& context) const;
  /// The rows of `nodes` on the way to a word. A row r whose label is 1 is given as -r - 1.
  [[nodiscard]] std::vector<std::int64_t> path_to(std::string_view word) const;

 private:
  void check_sizes(const HeldWeights& held) const;
  [[nodiscard]] corpus::CorpusData renumber(const corpus::CorpusData& text,
                                            const Context& context) const;
  [[nodiscard]] HomeRow input_home(const HeldWeights& held, std::uint32_t row) const;
  /// The output vector of a word or a tree node, for one place in the window.
  [[nodiscard]] float* output_home(const HeldWeights& held, bool is_node, std::size_t index,
                                   std::size_t block) const;
  /// Calls `visit(the row in weights, the same in held)` for every row, on several threads.
  template <typename Visit>
  void pair_rows(Weights& weights, const HeldWeights& held, const Context& context,
                 const Visit& visit) const;
  [[nodiscard]] Weights copy_of(const HeldWeights& held, const Context& context) const;

  TrainOptions shape_;
  /// The caller's row of each word, from the most frequent.
  std::vector<std::uint32_t> caller_rows_;
  corpus::Vocabulary vocabulary_;
  base::WordTable ids_;
  SamplingTables tables_;
  Layout layout_;
  /// For each input row: the caller's row of its word, or the number of words plus its bucket.
  std::vector<std::uint32_t> input_owners_;
};

}  // namespace wordwarp::training
