#pragma once

#include <cstdint>

#include "kernels/logistic.cuh"
#include "kernels/row_part.cuh"

/// Sums over the input rows `row_at(0)` up to `row_at(count)`, from `column` on.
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

/// Each gets the whole change, as far as its ceiling allows.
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

/// Those of one word.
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

}  // namespace wordwarp::kernels
