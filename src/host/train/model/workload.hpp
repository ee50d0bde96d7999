#pragma once

#include <cstddef>

#include "base/matrix.hpp"
#include "wordwarp/train.hpp"

/// What follows from the options about the shape and the cost of training.
namespace wordwarp::training {

inline bool has_position_blocks(const TrainOptions& options) {
  return options.model == Model::kCwindow || options.model == Model::kStructured;
}

/// Vectors in the output matrix for each word or node.
inline std::size_t output_blocks(const TrainOptions& options) {
  return has_position_blocks(options) ? 2 * options.window : 1;
}

inline bool has_fixed_window(const TrainOptions& options) {
  return options.fixed_window || has_position_blocks(options);
}

/// Whether each context word makes a prediction, or the window one for all of them.
inline bool predicts_by_pairs(const TrainOptions& options) {
  return options.model == Model::kSkipGram || options.model == Model::kStructured;
}

/// Whether each of those predictions has targets of its own.
inline bool has_targets_by_pair(const TrainOptions& options) {
  return options.model == Model::kStructured ||
         (options.model == Model::kSkipGram && options.batching == Batching::kPair);
}

/// The most windows that share one set of targets.
inline std::size_t windows_per_step(const TrainOptions& options) {
  return options.batching == Batching::kCombined ? options.combine_windows + 1 : 1;
}

inline double mean_context(const TrainOptions& options) {
  return has_fixed_window(options) ? 2 * options.window : options.window + 1;
}

/// How many words' worth of input a window brings to its targets: CBOW's have become one mean.
inline double inputs_per_window(const TrainOptions& options) {
  return options.model == Model::kCbow ? 1 : mean_context(options);
}

/// The same for one use of an output row.
inline double inputs_per_step(const TrainOptions& options) {
  if (has_targets_by_pair(options)) return 1;
  return inputs_per_window(options) * static_cast<double>(windows_per_step(options));
}

/// Roughly, the arithmetic for a token that subsampling keeps.
inline double flops_per_window(const TrainOptions& options) {
  constexpr int kUsualPath = 12;
  constexpr int kUsualPieces = 20;
  const int targets = options.negative + 1 + (options.hierarchical_softmax ? kUsualPath : 0);
  return static_cast<double>(base::Matrix::stride_for(options.dim)) *
         ((6 * inputs_per_window(options) * targets) + (2.0 * options.window) +
          (options.subwords ? 2 * kUsualPieces : 0));
}

}  // namespace wordwarp::training
