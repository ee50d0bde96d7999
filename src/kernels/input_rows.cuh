#pragma once

// Reads an input as the mean of n rows, such as a word's pieces or a context's words, and passes
// its change back to each of them:
//
//   x = (r1 + ... + rn) / n,   ri += min(1, ceiling(ri) / alpha) * change
//
// The warp takes the rows one after another, with their columns divided among its lanes.

#include <cstdint>

#include "kernels/logistic.cuh"
#include "kernels/row_part.cuh"

/// The mean of the input rows `row_at(0)` up to `row_at(count)`, from `column` on.
namespace wordwarp::kernels {

template <typename Row, typename RowAt>
__device__ __forceinline__ Row mean_of_rows(const ModelView& model, unsigned count,
                                            const RowAt& row_at, unsigned column = 0) {
  const float share = __fdividef(1.0F, static_cast<float>(count));
  Row mean{};
#pragma unroll Row::kLoadsAtOnce
  for (unsigned at = 0; at < count; ++at) {
    Row row;
    row.load(Row::locate(model.input, model.stride, row_at(at)) + column, model.dim - column);
#pragma unroll
    for (unsigned i = 0; i < Row::kSlices; ++i) mean.values[i] += share * row.values[i];
  }
  return mean;
}

/// Adds the whole change to each row, as far as the row's ceiling allows.
template <typename Row, typename RowAt>
__device__ __forceinline__ void add_to_rows(const ModelView& model, const Row& change, float alpha,
                                            unsigned count, const RowAt& row_at,
                                            unsigned column = 0) {
#pragma unroll 1
  for (unsigned at = 0; at < count; ++at) {
    const std::uint32_t row = row_at(at);
    change.add_to(Row::locate(model.input, model.stride, row) + column, model.dim - column,
                  damping(model.input_ceilings, model, row, alpha));
  }
}

/// The input rows of one word: its pieces, or without subwords just its own row.
struct WordRows {
  __device__ __forceinline__ WordRows(const ModelView& model, std::uint32_t own)
      : pieces(model.rows.pieces.exist() ? model.rows.pieces.of(own) : nullptr),
        count(model.rows.pieces.exist() ? model.rows.pieces.size_of(own) : 1),
        word(own) {}

  __device__ __forceinline__ std::uint32_t operator()(unsigned at) const {
    return pieces == nullptr ? word : __ldg(pieces + at);
  }

  const std::uint32_t* pieces;
  unsigned count;
  std::uint32_t word;
};

/// As `add_to_rows`, for the whole warp. Its lanes fetch the rows' numbers and ceilings side by
/// side, so that a word's twenty pieces cost one wait for memory and not twenty.
template <typename Row>
__device__ __forceinline__ void add_to_many_rows(const ModelView& model, const Row& change,
                                                 float alpha, const WordRows& rows) {
#pragma unroll 1
  for (unsigned first = 0; first < rows.count; first += kWarpSize) {
    const auto some = static_cast<int>(min(kWarpSize, rows.count - first));
    const std::uint32_t own_row = rows(min(first + lane_id(), rows.count - 1));
    const float own_damping = damping(model.input_ceilings, model, own_row, alpha);
#pragma unroll 1
    for (int at = 0; at < some; ++at) {
      change.add_to(Row::locate(model.input, model.stride, __shfl_sync(kWholeWarp, own_row, at)),
                    model.dim, __shfl_sync(kWholeWarp, own_damping, at));
    }
  }
}

}  // namespace wordwarp::kernels
