#pragma once

#include <cstddef>
#include <cstdint>

#include "train/model/models.hpp"

/// What follows from the options about the shape and the cost of training.
namespace wordwarp::training {

inline Join join_of(const TrainOptions& options) { return rule_of(options.model).join; }

/// Whether each context word makes a prediction, or the window one for all of them.
inline bool predicts_by_pairs(const TrainOptions& options) {
  return join_of(options) == Join::kNone;
}

/// Vectors in the output matrix for each word or node.
inline std::size_t output_blocks(const TrainOptions& options) {
  return rule_of(options.model).block(options.window, options.window) + 1;
}

/// Whether each context word's prediction has targets of its own.
inline bool has_targets_by_pair(const TrainOptions& options) {
  return predicts_by_pairs(options) &&
         (has_position_blocks(options) || options.batching == Batching::kPair);
}

/// The most windows that share one set of targets.
inline std::size_t windows_per_step(const TrainOptions& options) {
  return options.batching == Batching::kCombined ? options.combine_windows + 1 : 1;
}

/// The model's weight for a word at this distance from the centre, or 1 if the window is fixed.
double weight_at(const TrainOptions& options, int distance);
/// The sum of the weights of a window's places.
double mean_context(const TrainOptions& options);
/// How many words' worth of input a window brings to its targets. A mean counts as one.
double inputs_per_window(const TrainOptions& options);

/// Whether the model and its loss can be trained in tiles.
bool allows_tiles(const TrainOptions& options);
/// What `Batching::kAuto` means on the CPU.
Batching fastest_cpu_batching(const TrainOptions& options);
/// How many negatives the tokens of a tile share.
std::uint32_t negatives_per_tile(const TrainOptions& options);
/// Tokens whose positions differ only in these bits have the same negatives.
std::uint32_t shared_noise_bits(const TrainOptions& options);

/// Roughly, the arithmetic for a token that subsampling keeps.
double flops_per_window(const TrainOptions& options);
/// A low estimate of how many such tokens one warp of a GPU trains in a second.
double windows_per_warp_second(const TrainOptions& options);
/// Roughly, the floats in the rows that such a token adds to those of its neighbours.
double floats_per_window(const TrainOptions& options);

}  // namespace wordwarp::training
