#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.hpp"
#include "base/word_list.hpp"
#include "train/examples/sampling_tables.hpp"
#include "train/portable/model_rows.hpp"
#include "vectors/subwords.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::training {

struct Weights {
  base::Matrix input;
  base::Matrix output;
};

/// What a `WordLists` points to.
struct OwnedLists {
  std::vector<std::uint64_t> starts;
  std::vector<std::uint32_t> items;

  [[nodiscard]] WordLists view() const {
    return starts.empty() ? WordLists{} : WordLists{starts.data(), items.data()};
  }
};

/// Where a model keeps its weights. In both matrices the most used rows come first, so that "the
/// frequent rows" are a prefix whatever the model.
///
/// The input has a row for each word and, with subwords, for each bucket that some word uses.
/// The output has a vector for each word if there are negatives, and for each node of the softmax's
/// tree, the two taking turns. A position model has one such block for each place in the window,
/// side by side: as rows of their own for `structured`, and as one wide row for `cwindow`.
class Layout {
 public:
  /// The tables must outlive it.
  Layout(const base::WordList& words, const SamplingTables& tables, const TrainOptions& options);

  /// Points into this object.
  [[nodiscard]] ModelRows rows() const { return {pieces_.view(), paths_.view(), word_spacing_}; }
  [[nodiscard]] const OwnedLists& pieces() const { return pieces_; }
  [[nodiscard]] const OwnedLists& paths() const { return paths_; }
  /// The input row of each bucket in use, sorted by bucket.
  [[nodiscard]] const std::vector<vectors::BucketRow>& bucket_rows() const { return bucket_rows_; }

  [[nodiscard]] std::size_t input_rows() const { return tables_->words() + bucket_rows_.size(); }
  [[nodiscard]] std::size_t output_rows() const { return tables_->words() * word_spacing_; }
  [[nodiscard]] std::uint64_t weight_bytes() const {
    return weight_bytes(options_, tables_->words(), bucket_rows_.size());
  }
  static std::uint64_t weight_bytes(const TrainOptions& options, std::size_t words,
                                    std::size_t buckets);
  [[nodiscard]] Weights zero_weights() const;

  /// The input row that is the word's own.
  [[nodiscard]] std::uint32_t own_row(std::uint32_t word) const {
    return pieces_.starts.empty() ? word : pieces_.items[pieces_.starts[word]];
  }
  /// A word's or a node's vector for one place in the window, of any model.
  [[nodiscard]] std::span<float> word_output(Weights& weights, std::size_t word,
                                             std::size_t block) const;
  [[nodiscard]] std::span<float> node_output(Weights& weights, std::size_t node,
                                             std::size_t block) const;

  /// How often a token that subsampling keeps uses this row, and how often a prediction does.
  [[nodiscard]] double input_share(std::size_t row) const;
  [[nodiscard]] double output_share(std::size_t row) const;
  /// The part of `input_share` that is due to the row's most frequent word.
  [[nodiscard]] double leading_share(std::size_t row) const;
  /// The share of their input rows that two such tokens have in common, on average.
  [[nodiscard]] double input_overlap() const { return input_overlap_; }
  /// The most targets that one prediction has.
  [[nodiscard]] std::size_t most_targets() const { return most_targets_; }
  /// The most input rows that one word has.
  [[nodiscard]] std::size_t most_pieces() const { return most_pieces_; }

 private:
  void lay_out_pieces(const base::WordList& words, const SubwordOptions& subwords);
  void lay_out_paths();
  [[nodiscard]] double find_input_overlap() const;
  [[nodiscard]] std::span<float> output_vector(Weights& weights, std::size_t index) const;

  const SamplingTables* tables_;
  TrainOptions options_;
  /// 2 where words and nodes take turns, else 1.
  std::uint32_t kinds_;
  std::uint32_t word_spacing_;
  std::size_t most_targets_;
  std::size_t most_pieces_ = 1;
  double input_overlap_ = 0;
  OwnedLists pieces_;
  OwnedLists paths_;
  std::vector<vectors::BucketRow> bucket_rows_;
  std::vector<float> piece_shares_;
  std::vector<float> leading_shares_;
  std::vector<float> node_shares_;
};

}  // namespace wordwarp::training
