#pragma once

#include <cstdint>

#include "kernels/row_part.cuh"
#include "kernels/train_fused.hpp"
#include "kernels/warp.cuh"

namespace wordwarp::kernels {

/// What a word's update is multiplied by, so that its rate stays under its ceiling.
__device__ __forceinline__ float damping(const float* ceilings, const TrainArguments& in,
                                         std::uint32_t word, float alpha) {
  return fminf(1.0F, __fdividef(__ldg(ceilings + min(word, in.damped_words)), alpha));
}

/// Some of a window's output rows, held in registers while every input meets them, and then
/// written back once, as deltas. One lane looks after each row's word, gradient and loss.
template <typename Row, unsigned kOutputs>
class OutputGroup {
 public:
  static constexpr unsigned kStashFloats = kOutputs * Row::kStashFloats;

  /// Loads the window's outputs from number `first` on. Number 0 is the centre; negatives follow.
  __device__ __forceinline__ OutputGroup(const TrainArguments& in, std::uint32_t centre,
                                         std::uint64_t draws, unsigned first, float* stash)
      : word_(centre), sign_(0) {
    unsigned number = ~0U;
#pragma unroll
    for (unsigned k = 0; k < kOutputs; ++k) {
      if (static_cast<int>(lane_id()) == lane_of_sum<kOutputs>(k)) number = first + k;
    }
    if (number <= in.sampler.negatives) {
      word_ = number == 0 ? centre : in.sampler.negative(draws, number - 1, centre);
      sign_ = number == 0 ? 1.0F : -1.0F;
    }
#pragma unroll
    for (unsigned k = 0; k < kOutputs; ++k) {
      rows_[k].load(Row::locate(in.output, in.stride, word_of_row(k)), in.dim);
    }
#pragma unroll
    for (unsigned k = 0; k < kOutputs; ++k) rows_[k].stash(stash + (k * Row::kStashFloats));
  }

  /// One gradient step with `input`. The rows here move, and `move_input(slice, change)` is
  /// told how the input should. Returns this lane's share of the loss.
  template <typename MoveInput>
  __device__ __forceinline__ float meet(const Row& input, float alpha,
                                        const MoveInput& move_input) {
    float dots[kOutputs];
#pragma unroll
    for (unsigned k = 0; k < kOutputs; ++k) {
      dots[k] = 0;
#pragma unroll
      for (unsigned i = 0; i < Row::kSlices; ++i) dots[k] += input.values[i] * rows_[k].values[i];
    }
    constexpr float kLimit = 20.79F;  // 30 ln 2, as on the CPU.
    const float e = __expf(fminf(fmaxf(-sign_ * scattered_sums(dots), -kLimit), kLimit));
    const float own_gradient = sign_ * alpha * __fdividef(e, 1 + e);
    float gradients[kOutputs];
#pragma unroll
    for (unsigned k = 0; k < kOutputs; ++k) {
      gradients[k] = __shfl_sync(kWholeWarp, own_gradient, lane_of_sum<kOutputs>(k));
    }
#pragma unroll
    for (unsigned i = 0; i < Row::kSlices; ++i) {
      float change = 0;
#pragma unroll
      for (unsigned k = 0; k < kOutputs; ++k) {
        change += gradients[k] * rows_[k].values[i];
        rows_[k].values[i] += gradients[k] * input.values[i];
      }
      move_input(i, change);
    }
    return fabsf(sign_) * __logf(1 + e);
  }

  __device__ __forceinline__ void write_back(const TrainArguments& in, float alpha,
                                             const float* stash) {
    const float own_damping = fabsf(sign_) * damping(in.output_ceilings, in, word_, alpha);
#pragma unroll
    for (unsigned k = 0; k < kOutputs; ++k) {
      const std::uint32_t word = word_of_row(k);
      const float scale = __shfl_sync(kWholeWarp, own_damping, lane_of_sum<kOutputs>(k));
      if (scale == 0) break;
      rows_[k].subtract_stash(stash + (k * Row::kStashFloats));
      rows_[k].add_to(Row::locate(in.output, in.stride, word), in.dim, scale);
    }
  }

 private:
  [[nodiscard]] __device__ __forceinline__ std::uint32_t word_of_row(unsigned k) const {
    return __shfl_sync(kWholeWarp, word_, lane_of_sum<kOutputs>(k));
  }

  Row rows_[kOutputs];
  std::uint32_t word_;
  /// 1 for the centre and -1 for a negative. 0 in a lane with no row, or with a row that only
  /// fills up the last group, which thus has no effect.
  float sign_;
};

}  // namespace wordwarp::kernels
