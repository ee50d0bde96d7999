#pragma once

// The logistic loss of a pair whose rows have the dot product `score`, and the step that lowers it:
//
//   e = exp(-sign * score),   loss = log(1 + e),   gradient = sign * alpha * e / (1 + e)
//
// That gradient equals alpha * (label - sigmoid(score)). A lane works out one pair.

#include <cstdint>

#include "kernels/train_arguments.hpp"
#include "kernels/warp.cuh"

namespace wordwarp::kernels {

struct Logistic {
  float gradient;
  float loss;
};

/// `sign` is 1 for a true pair, -1 for a false one and 0 for none, which has no effect.
__device__ __forceinline__ Logistic logistic(float score, float sign, float alpha) {
  constexpr float kLimit = 20.79F;  // 30 ln 2, as on the CPU.
  const float e = __expf(fminf(fmaxf(-sign * score, -kLimit), kLimit));
  return {sign * alpha * __fdividef(e, 1 + e), fabsf(sign) * __logf(1 + e)};
}

__device__ __forceinline__ float sign_of(std::uint32_t target) {
  return target >= training::kTrueTarget ? 1.0F : -1.0F;
}

/// A row's ceiling, which is the highest rate that it may learn at, divided by the current rate.
__device__ __forceinline__ float headroom(const float* ceilings, const ModelView& model,
                                          std::uint32_t row, float alpha) {
  return __fdividef(__ldg(ceilings + min(row, model.damped_rows)), alpha);
}

/// What a row's update is multiplied by, so that its rate stays under its ceiling.
__device__ __forceinline__ float damping(const float* ceilings, const ModelView& model,
                                         std::uint32_t row, float alpha) {
  return fminf(1.0F, headroom(ceilings, model, row, alpha));
}

/// The whole warp must call this, each lane with its own share of the loss.
__device__ __forceinline__ void add_to_totals(TrainTotals* totals, float loss,
                                              unsigned predictions) {
  loss = warp_sum(loss);
  if (lane_id() != 0) return;
  atomicAdd(&totals->loss, static_cast<double>(loss));
  atomicAdd(&totals->predictions, static_cast<unsigned long long>(predictions));
}

/// The number of the warp's next task.
__device__ __forceinline__ std::uint32_t take_task(TrainTotals* totals) {
  return __shfl_sync(kWholeWarp, lane_id() == 0 ? atomicAdd(&totals->tasks_taken, 1U) : 0, 0);
}

}  // namespace wordwarp::kernels
