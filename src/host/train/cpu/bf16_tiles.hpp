#pragma once

#include <cstddef>
#include <cstdint>

#include "base/pages.hpp"
#include "train/cpu/dense_example.hpp"

namespace wordwarp::training {

/// A dense step's three products with their factors cut to bfloat16. Sums and weights keep single
/// precision. Only for when `base::simd_uses_bf16()`.
class Bf16Tiles {
 public:
  explicit Bf16Tiles(std::size_t dim);

  /// scores[k * kTileInputs + i] = targets[k] . inputs[i]. The cut rows are kept for `update`.
  void score(const DenseExample& example, float* scores, UpcomingRows& upcoming);
  /// Moves the inputs and the targets. The gradients are laid out as the scores were.
  void update(const DenseExample& example, const float* gradients, UpcomingRows& upcoming);

 private:
  std::size_t dim_;
  /// An element is two factors that one lane multiplies and adds. For the scores they are two
  /// columns of a row, and for the changes one column of two rows.
  base::PageArray<std::uint32_t> input_columns_;
  base::PageArray<std::uint32_t> target_columns_;
  base::PageArray<std::uint32_t> two_inputs_;
  base::PageArray<std::uint32_t> two_targets_;
};

}  // namespace wordwarp::training
