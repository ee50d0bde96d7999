#include "train/merge/parameter_shard.hpp"

#include <algorithm>

namespace wordwarp::training {
namespace {

/// Workers see each other's changes up to a round later than in an all-reduce, so changes that
/// agree are taken at half their average. At the whole of it, eight workers overshoot and diverge.
constexpr float kCaution = 2;

}  // namespace

ParameterShard::Side::Side(const base::Matrix& all, unsigned shard, unsigned shards)
    : settled((all.rows() / shards) + 1, all.columns()),
      sums(settled.rows(), all.columns()),
      rounds(settled.rows()) {
  for (std::size_t row = shard; row < all.rows(); row += shards)
    std::ranges::copy(all.row(row), settled.row(row / shards).begin());
}

ParameterShard::ParameterShard(const Weights& first, unsigned shard, unsigned shards,
                               unsigned workers)
    : shape_(&first),
      shard_(shard),
      shards_(shards),
      workers_(workers),
      input_(first.input, shard, shards),
      output_(first.output, shard, shards) {}

void ParameterShard::push(const Selection& rows, const MergeRule& rule,
                          std::span<const float> records) {
  const float* record = records.data();
  for_each_row_of_shard(rows, *shape_, shard_, shards_,
                        [&](bool is_input, std::size_t row, std::size_t, std::size_t columns) {
                          push_row(is_input ? input_ : output_, row / shards_, rule, record);
                          record += columns + kRecordTrailer;
                        });
}

std::vector<float> ParameterShard::pull(const Selection& rows) const {
  std::vector<float> records;
  records.reserve(rows.floats(*shape_) / shards_ * 9 / 8);
  for_each_row_of_shard(rows, *shape_, shard_, shards_,
                        [&](bool is_input, std::size_t row, std::size_t, std::size_t columns) {
                          records.resize(records.size() + columns + kRecordTrailer);
                          (is_input ? input_ : output_)
                              .read(row / shards_,
                                    &records[records.size() - columns - kRecordTrailer]);
                        });
  return records;
}

void ParameterShard::Side::read(std::size_t row, float* weights) const {
  const std::span<const float> sum = sums.row(row);
  const float* before = settled.row(row).data();
  const float scale = rounds[row].scale;
#pragma omp simd
  for (std::size_t j = 0; j < sum.size(); ++j) weights[j] = before[j] + (scale * sum[j]);
}

void ParameterShard::push_row(Side& side, std::size_t row, const MergeRule& rule,
                              const float* record) const {
  const std::size_t columns = side.sums.columns();
  float* sum = side.sums.row(row).data();
  Round& round = side.rounds[row];
  // A push of no change must leave the row as it is, whatever its rule.
  if (record[columns] != 0) {
#pragma omp simd
    for (std::size_t j = 0; j < columns; ++j) sum[j] += record[j];
    round.sum_of_squares += record[columns];
    MergeRule cautious = rule;
    cautious.least /= kCaution;
    round.scale = cautious.scale(round.sum_of_squares, kCaution * square_of(sum, columns));
  }
  if (++round.pushes < workers_) return;
  side.read(row, side.settled.row(row).data());
  std::fill_n(sum, columns, 0);
  round = {};
}

}  // namespace wordwarp::training
