#pragma once

#include <cstdint>

#include "device/resources.hpp"
#include "kernels/train_arguments.hpp"

/// What goes before, between and after the three matrix products of a step.
namespace wordwarp::kernels {

/// Steps that are trained together. Each has a block of `inputs` rows and one of `outputs` rows,
/// of the model's stride and filled up with zeros, and a score for each pair, output fastest.
struct GemmRound {
  ModelView model;
  PlannedSteps steps;
  /// Block `i` is step `first_step + i * spacing`.
  std::uint32_t first_step;
  std::uint32_t spacing;
  std::uint32_t blocks;
  std::uint32_t inputs;
  std::uint32_t outputs;
  float alpha;
  /// These hold the rows after `gather_rows`, and their changes for `scatter_changes`.
  float* input_blocks;
  float* output_blocks;
  float* scores;
  TrainTotals* totals;
};

void gather_rows(const GemmRound& round, const device::Stream& stream);
/// Replaces each score by its gradient, and adds the loss to the totals.
void scores_to_gradients(const GemmRound& round, const device::Stream& stream);
void scatter_changes(const GemmRound& round, const device::Stream& stream);

}  // namespace wordwarp::kernels
