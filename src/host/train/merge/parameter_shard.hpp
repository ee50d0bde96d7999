#pragma once

#include <cstdint>
#include <span>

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

/// A parameter rank's rows of the model, which workers' changes move by AdaGrad.
class ParameterShard {
 public:
  ParameterShard(const Weights& first, unsigned shard, unsigned shards);

  /// Takes the records of its own rows of the selection, and leaves those rows' weights in them.
  void push_and_pull(const Selection& rows, std::span<float> records);

 private:
  unsigned shard_;
  unsigned shards_;
  Weights weights_;
  /// For each weight, the sum of the squares of its changes.
  Weights squares_;
};

}  // namespace wordwarp::training
