#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "train/merge/replicas.hpp"

namespace wordwarp::training {

/// Calls `visit(is_input, row, at, columns)` for each selected row that belongs to a shard, where
/// `at` is the place of its record. Rows go round the shards, so each has its part of the hot ones.
template <typename Visit>
void for_each_row_of_shard(const Selection& rows, const Weights& shape, unsigned shard,
                           unsigned shards, const Visit& visit) {
  std::size_t at = 0;
  for (const bool is_input : {true, false}) {
    const RowSlices& slices = is_input ? rows.input : rows.output;
    const std::size_t columns = (is_input ? shape.input : shape.output).columns();
    for (unsigned slice = 0; slice < RowSlices::kMost; ++slice) {
      const std::size_t first = slices.firsts[slice];
      const std::size_t width = columns + kRecordTrailer;
      for (std::size_t i = (shard + shards - (first % shards)) % shards; i < slices.counts[slice];
           i += shards)
        visit(is_input, first + i, at + (i * width), columns);
      at += slices.counts[slice] * width;
    }
  }
}

/// A parameter rank's rows of the model. A row's pushes count in rounds of one for each worker,
/// from whichever workers they come. Each push moves the row to where the merge rule would put it
/// if the round ended there.
class ParameterShard {
 public:
  /// `first` must outlive it.
  ParameterShard(const Weights& first, unsigned shard, unsigned shards, unsigned workers);

  /// Takes the records of its own rows of the selection.
  void push(const Selection& rows, const MergeRule& rule, std::span<const float> records);
  /// Those rows' weights, laid out as records.
  [[nodiscard]] std::vector<float> pull(const Selection& rows) const;

 private:
  struct Round {
    float sum_of_squares = 0;
    float scale = 0;
    unsigned pushes = 0;
  };
  /// The input's rows, or the output's.
  struct Side {
    Side(const base::Matrix& all, unsigned shard, unsigned shards);
    void read(std::size_t row, float* weights) const;

    /// The rows as they were when their current rounds began.
    base::Matrix settled;
    /// The sums of the changes pushed in those rounds.
    base::Matrix sums;
    std::vector<Round> rounds;
  };

  void push_row(Side& side, std::size_t row, const MergeRule& rule, const float* record) const;

  const Weights* shape_;
  unsigned shard_;
  unsigned shards_;
  unsigned workers_;
  Side input_;
  Side output_;
};

}  // namespace wordwarp::training
