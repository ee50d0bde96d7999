#include "train/model/workload.hpp"

#include <algorithm>

#include "base/matrix.hpp"

namespace wordwarp {
namespace training {
namespace {

constexpr int kUsualPath = 12;
constexpr int kUsualPieces = 20;

int usual_path(const TrainOptions& options) {
  return options.hierarchical_softmax ? kUsualPath : 0;
}

}  // namespace

double weight_at(const TrainOptions& options, int distance) {
  return options.fixed_window ? 1 : rule_of(options.model).weight(distance, options.window);
}

double mean_context(const TrainOptions& options) {
  double sum = 0;
  for (int distance = 1; distance <= options.window; ++distance)
    sum += 2 * weight_at(options, distance);
  return sum;
}

double inputs_per_window(const TrainOptions& options) {
  return join_of(options) == Join::kMean ? 1 : mean_context(options);
}

bool allows_tiles(const TrainOptions& options) {
  return predicts_by_pairs(options) && !has_position_blocks(options) &&
         !options.hierarchical_softmax;
}

Batching fastest_cpu_batching(const TrainOptions& options) {
  if (options.subwords) return Batching::kWindow;
  if (allows_tiles(options)) return Batching::kTile;
  return options.negative > 0 && join_of(options) == Join::kMean ? Batching::kPool
                                                                 : Batching::kWindow;
}

std::uint32_t negatives_per_tile(const TrainOptions& options) {
  // Each of a tile's negatives stands for this many of word2vec's. At 1.9 the score on analogies
  // falls by 0.015.
  constexpr double kWeightOfOne = 1.4;
  constexpr std::uint32_t kMultiple = 8;
  const auto count =
      static_cast<std::uint32_t>(options.negative * mean_context(options) / kWeightOfOne);
  return (count + kMultiple - 1) / kMultiple * kMultiple;
}

std::uint32_t shared_noise_bits(const TrainOptions& options) {
  if (options.batching != Batching::kTile)
    return options.batching == Batching::kPool ? kPoolBits : 0;
  // Words that are means of n-grams have so much in common that a negative soon learns to avoid
  // them all, and then teaches nothing.
  return (options.subwords ? 16 : 256) - 1;
}

double flops_per_window(const TrainOptions& options) {
  const int targets = options.negative + 1 + usual_path(options);
  return static_cast<double>(base::Matrix::stride_for(options.dim)) *
         ((6 * inputs_per_window(options) * targets) + (2.0 * options.window) +
          (options.subwords ? 2 * kUsualPieces : 0));
}

double windows_per_warp_second(const TrainOptions& options) {
  // Half of what an H100's warp does in the standard run. It waits as long for a narrow row.
  constexpr double kFlopsPerSecond = 1e9;
  TrainOptions padded = options;
  padded.dim = std::max(options.dim, 100);
  constexpr double kLeastFlops = 3e4;
  return kFlopsPerSecond / std::max(flops_per_window(padded), kLeastFlops);
}

double floats_per_window(const TrainOptions& options) {
  double negatives = options.negative;
  if (options.batching == Batching::kPair) negatives *= inputs_per_window(options);
  if (options.batching == Batching::kPool) negatives /= 16;
  if (options.batching == Batching::kTile)
    negatives = 2.0 * negatives_per_tile(options) / (shared_noise_bits(options) + 1);
  const double outputs =
      (negatives + 1 + usual_path(options)) * static_cast<double>(output_blocks(options));
  return static_cast<double>(base::Matrix::stride_for(options.dim)) *
         (outputs + (options.subwords ? kUsualPieces : 1));
}

}  // namespace training

bool has_fixed_window(const TrainOptions& options) {
  // A window of one word would look fixed for every model.
  return options.fixed_window || training::rule_of(options.model).weight(2, 2) == 1;
}

Batching fastest_gpu_batching(const TrainOptions& options) {
  // A window's warp would hold the means of all its words, which leaves room for few warps.
  return options.subwords && options.kernel == Kernel::kFused && training::allows_tiles(options)
             ? Batching::kTile
             : Batching::kWindow;
}

bool has_position_blocks(const TrainOptions& options) {
  return training::output_blocks(options) > 1;
}

}  // namespace wordwarp
