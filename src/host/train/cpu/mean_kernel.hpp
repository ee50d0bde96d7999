#pragma once

#include <vector>

#include "base/matrix.hpp"
#include "train/cpu/workplace.hpp"
#include "train/engine.hpp"
#include "train/examples/pooled_windows.hpp"

/// The window kernel's update, specialised for a mean of whole words that meets pooled negatives.
/// Such a window has so little arithmetic that finding its rows would otherwise cost as much.
namespace wordwarp::training {

/// This many windows take their means and their scores before any row moves.
inline constexpr std::size_t kMeansAtOnce = 4;

bool suits_mean_kernel(const TrainOptions& options);

/// One thread's working memory.
struct MeanScratch {
  explicit MeanScratch(const Job& job) : rows((2 * kMeansAtOnce) + 1, job.options->dim) {}

  /// Where the rows of a task's words and negatives are.
  std::vector<float*> inputs;
  std::vector<float*> centres;
  std::vector<float*> negatives;
  /// Row 0 is zeros, to fill up the last group of targets. Each window then has two rows: its mean,
  /// and the mean's change so far.
  base::Matrix rows;
};

/// Trains the windows in order.
Loss train_means(const Job& job, const PooledWindows& windows, const Workplace& place,
                 MeanScratch& scratch);

}  // namespace wordwarp::training
