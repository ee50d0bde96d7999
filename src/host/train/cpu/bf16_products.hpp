#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/pages.hpp"

namespace wordwarp::training {

/// A step's three products with their factors cut to bfloat16, which halves the multiplications.
/// Sums and weights keep single precision. Only for when `base::simd_uses_bf16()`.
class Bf16Products {
 public:
  static constexpr std::size_t kOutputs = 6;
  using Inputs = std::span<float* const>;

  Bf16Products(std::size_t stride, std::size_t most_inputs);

  /// scores[c * kOutputs + k] = inputs[c] . outputs[k]. Two floats past them are overwritten.
  void score(Inputs inputs, float* const* outputs, float* scores);

  /// For each pair, adds to either row the other times the pair's gradient. It also prefetches the
  /// `upcoming` outputs. `gradients` must be aligned to a cache line, and padded with zeros to one.
  void update(Inputs inputs, float* const* outputs, const float* gradients,
              const float* const* upcoming);

 private:
  std::size_t stride_;
  base::PageArray<float> partial_scores_;
  /// An element is two gradients: of one input with two outputs, or one output with two inputs.
  base::PageArray<std::uint32_t> two_outputs_;
  base::PageArray<std::uint32_t> two_inputs_;
};

}  // namespace wordwarp::training
