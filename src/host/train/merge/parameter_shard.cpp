#include "train/merge/parameter_shard.hpp"

#include <algorithm>
#include <cmath>

namespace wordwarp::training {
namespace {

/// Chord's. A weight takes its first changes whole, and less of them as they add up past this.
constexpr float kAdaGradScale = 0.1F;

base::Matrix rows_of_shard(const base::Matrix& all, unsigned shard, unsigned shards) {
  base::Matrix own((all.rows() / shards) + 1, all.columns());
  for (std::size_t row = shard; row < all.rows(); row += shards)
    std::ranges::copy(all.row(row), own.row(row / shards).begin());
  return own;
}

}  // namespace

ParameterShard::ParameterShard(const Weights& first, unsigned shard, unsigned shards)
    : shard_(shard),
      shards_(shards),
      weights_{rows_of_shard(first.input, shard, shards),
               rows_of_shard(first.output, shard, shards)},
      squares_{{weights_.input.rows(), first.input.columns()},
               {weights_.output.rows(), first.output.columns()}} {}

void ParameterShard::push_and_pull(const Selection& rows, std::span<float> records) {
  float* record = records.data();
  for_each_row_of_shard(
      rows, weights_, shard_, shards_,
      [&](bool is_input, std::size_t row, std::size_t, std::size_t columns) {
        float* weights = (is_input ? weights_.input : weights_.output).row(row / shards_).data();
        float* squares = (is_input ? squares_.input : squares_.output).row(row / shards_).data();
        // A worker with several GPUs sends their sum.
        const float scale = MergeRule().scale(record[columns], square_of(record, columns));
#pragma omp simd
        for (std::size_t j = 0; j < columns; ++j) {
          const float change = scale * record[j];
          squares[j] += change * change;
          record[j] = weights[j] +=
              kAdaGradScale * change / (kAdaGradScale + std::sqrt(squares[j]));
        }
        record += columns + kRecordTrailer;
      });
}

}  // namespace wordwarp::training
