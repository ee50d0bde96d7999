#pragma once

#include <cstdint>

#include "train/portable/model_rows.hpp"

/// What the training kernels share. Every pointer is to device memory.
namespace wordwarp::kernels {

/// What a launch adds up. It must be zeroed beforehand.
struct TrainTotals {
  double loss;
  unsigned long long predictions;  ///< The type that atomicAdd takes.
  std::uint32_t tasks_taken;
};

struct ModelView {
  training::ModelRows rows;
  /// The highest rate for each of the first `damped_rows`, and then one for all others.
  const float* input_ceilings;
  const float* output_ceilings;
  std::uint32_t damped_rows;
  /// How many times higher a tile may go for an output row, across the mean of the inputs.
  float tolerance_across;

  std::uint32_t dim;
  /// The floats from one row to the next, in both matrices. An output row of `cwindow` is several
  /// blocks of this size.
  std::uint32_t stride;
  float* input;
  float* output;
};

/// The windows and targets that the host has chosen, step after step. A step is the windows that
/// share one list of targets.
struct PlannedSteps {
  /// Where each step starts in `windows`, and the last one ends.
  const std::uint32_t* starts;
  const training::Window* windows;
  const std::uint32_t* words;
  const std::uint32_t* targets;
  std::uint32_t count;
  /// The learning rate at the first step, and its change with each.
  float alpha;
  float alpha_step;
  /// Whether a window's input is the mean of its context, or each word of it.
  bool cbow;
  /// If set, an input's true target is its own centre's row. If not, `kTrueTarget` marks the true
  /// ones.
  bool combined;
};

}  // namespace wordwarp::kernels
