#pragma once

// One gradient step of an input x against a group of targets y(k), each with a label of 1 or 0:
//
//   g(k) = alpha * (label(k) - sigmoid(x . y(k))),   x += sum of g(k) y(k),   y(k) += g(k) x
//
// Both updates use the values from before the step. A lane holds every 32nd column of all the rows.
// Shuffles sum each dot product into one lane, which works out that target's g and shares it.

#include <cstdint>

#include "kernels/logistic.cuh"
#include "kernels/row_part.cuh"
#include "kernels/warp.cuh"

namespace wordwarp::kernels {

/// Some of a prediction's targets. One lane looks after each one's row, gradient and loss.
template <unsigned kOutputs>
class LaneTargets {
 public:
  /// Takes `target_at(first)` and those that follow, of `count` in all.
  template <typename TargetAt>
  __device__ __forceinline__ LaneTargets(unsigned first, unsigned count,
                                         const TargetAt& target_at) {
    unsigned number = ~0U;
#pragma unroll
    for (unsigned k = 0; k < kOutputs; ++k) {
      if (static_cast<int>(lane_id()) == lane_of_sum<kOutputs>(k)) number = first + k;
    }
    if (number < count) {
      const std::uint32_t target = target_at(number);
      row_ = training::row_of(target);
      sign_ = sign_of(target);
    }
  }

  /// Makes `row` the true target, and all others false.
  __device__ __forceinline__ void aim_at(std::uint32_t row) {
    sign_ = row_ == row ? fabsf(sign_) : -fabsf(sign_);
  }

  [[nodiscard]] __device__ __forceinline__ std::uint32_t row(unsigned k) const {
    return share(row_, k);
  }

  /// Turns each lane's parts of the scores into the gradients. Returns its share of the loss.
  __device__ __forceinline__ float scores_to_gradients(float (&values)[kOutputs],
                                                       float alpha) const {
    const Logistic own = logistic(scattered_sums(values), sign_, alpha);
#pragma unroll
    for (unsigned k = 0; k < kOutputs; ++k) values[k] = share(own.gradient, k);
    return own.loss;
  }

  /// The damping of this lane's target, to be passed round by `share`. It is 0 if there is none.
  [[nodiscard]] __device__ __forceinline__ float own_damping(const ModelView& model,
                                                             float alpha) const {
    return fabsf(sign_) * damping(model.output_ceilings, model, row_, alpha);
  }

  /// The value in the lane that looks after target `k`.
  template <typename Value>
  static __device__ __forceinline__ Value share(Value own, unsigned k) {
    return __shfl_sync(kWholeWarp, own, lane_of_sum<kOutputs>(k));
  }

 private:
  std::uint32_t row_ = 0;
  /// 1 for a true target and -1 for a false one. It is 0 if the lane has no target.
  float sign_ = 0;
};

/// The rows of those targets. They stay in registers while every input meets them, and their
/// changes are then added to the matrix once.
template <typename Row, unsigned kOutputs>
class OutputGroup {
 public:
  static constexpr unsigned kStashFloats = kOutputs * Row::kStashFloats;

  /// Calls `train(group)` with each group of the targets in turn.
  template <typename TargetAt, typename Train>
  static __device__ __forceinline__ void for_each(const ModelView& model, unsigned count,
                                                  const TargetAt& target_at, float alpha,
                                                  float* stash, const Train& train) {
#pragma unroll 1
    for (unsigned first = 0; first < count; first += kOutputs) {
      OutputGroup group(model, {first, count, target_at}, stash);
      train(group);
      group.write_back(model, alpha, stash);
    }
  }

  __device__ __forceinline__ void aim_at(std::uint32_t row) { targets_.aim_at(row); }

  /// One gradient step with `input`. The rows here move, and `move_input(slice, change)` is
  /// told how the input should. Returns this lane's share of the loss.
  template <typename MoveInput>
  __device__ __forceinline__ float meet(const Row& input, float alpha,
                                        const MoveInput& move_input) {
    float values[kOutputs];
#pragma unroll
    for (unsigned k = 0; k < kOutputs; ++k) {
      values[k] = 0;
#pragma unroll
      for (unsigned i = 0; i < Row::kSlices; ++i) values[k] += input.values[i] * rows_[k].values[i];
    }
    const float loss = targets_.scores_to_gradients(values, alpha);
#pragma unroll
    for (unsigned i = 0; i < Row::kSlices; ++i) {
      float change = 0;
#pragma unroll
      for (unsigned k = 0; k < kOutputs; ++k) {
        change += values[k] * rows_[k].values[i];
        rows_[k].values[i] += values[k] * input.values[i];
      }
      move_input(i, change);
    }
    return loss;
  }

  /// As `meet`, for a row of the input matrix, which it also updates.
  __device__ __forceinline__ float meet_row(const ModelView& model, std::uint32_t row,
                                            float alpha) {
    float* located = Row::locate(model.input, model.stride, row);
    Row input;
    input.load(located, model.dim);
    const float scale = damping(model.input_ceilings, model, row, alpha);
    return meet(input, alpha, [&](unsigned slice, float change) {
      Row::add_slice(located, model.dim, slice, scale * change);
    });
  }

 private:
  __device__ __forceinline__ OutputGroup(const ModelView& model,
                                         const LaneTargets<kOutputs>& targets, float* stash)
      : targets_(targets) {
#pragma unroll
    for (unsigned k = 0; k < kOutputs; ++k)
      rows_[k].load(Row::locate(model.output, model.stride, targets_.row(k)), model.dim);
#pragma unroll
    for (unsigned k = 0; k < kOutputs; ++k) rows_[k].stash(stash + (k * Row::kStashFloats));
  }

  __device__ __forceinline__ void write_back(const ModelView& model, float alpha,
                                             const float* stash) {
    const float own_damping = targets_.own_damping(model, alpha);
#pragma unroll
    for (unsigned k = 0; k < kOutputs; ++k) {
      const std::uint32_t row = targets_.row(k);
      const float scale = targets_.share(own_damping, k);
      if (scale == 0) break;
      rows_[k].subtract_stash(stash + (k * Row::kStashFloats));
      rows_[k].add_to(Row::locate(model.output, model.stride, row), model.dim, scale);
    }
  }

  Row rows_[kOutputs];
  LaneTargets<kOutputs> targets_;
};

}  // namespace wordwarp::kernels
