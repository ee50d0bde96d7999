#pragma once

#include <cstddef>

#include "base/matrix.hpp"
#include "base/pages.hpp"
#include "train/cpu/hot_rows.hpp"
#include "train/engine.hpp"
#include "train/limits.hpp"
#include "train/windows.hpp"

namespace wordwarp::training {

/// Output rows that one step holds in registers. More negatives make more steps.
inline constexpr std::size_t kOutputsPerStep = 6;
inline constexpr std::size_t kMaxPairs = base::Matrix::stride_for(2 * kMaxWindow * kOutputsPerStep);

/// One thread's working memory.
struct KernelScratch {
  explicit KernelScratch(const TrainOptions& options);

  /// The ring's copies, then what they were when loaded, then two rows for CBOW's mean.
  base::Matrix rows;
  /// The ring's rows twice over, so that any window is one run of this list.
  base::PageArray<float*> ring;
  base::PageArray<float> gradients;
  /// For each pair, 1 if its output is the true word and -1 if not: first for the step that holds
  /// the true word, then from `kMaxPairs` on for the others.
  base::PageArray<float> signs;
  /// Words below this are copied into the ring. The engine sets it, and the hot rows.
  std::uint32_t contended_words = 0;
  HotRows hot_rows;
};

/// Trains the windows in order. Other threads may do so on the same weights, without locks.
Loss train_windows(const TrainOptions& options, const Windows& windows, float alpha,
                   Weights& weights, KernelScratch& scratch);

}  // namespace wordwarp::training
