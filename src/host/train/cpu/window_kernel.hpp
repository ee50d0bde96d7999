#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "base/matrix.hpp"
#include "base/pages.hpp"
#include "train/cpu/bf16_products.hpp"
#include "train/cpu/workplace.hpp"
#include "train/engine.hpp"
#include "train/examples/windows.hpp"

namespace wordwarp::training {

/// Output rows that one product holds in registers. More targets make more products.
inline constexpr std::size_t kOutputsAtOnce = 6;
/// This many inputs meet the outputs before any row moves. Many more would push an output too far.
inline constexpr std::size_t kInputsAtOnce = 16;

/// One thread's working memory.
struct WindowScratch {
  WindowScratch(const Job& job, bool uses_bf16);

  /// The ring's means, then what they were when loaded.
  base::Matrix ring_means;
  /// The ring's rows twice over, so that any window is one run of this list.
  base::PageArray<float*> ring;
  /// For each window of a step, the one input that it has become and what that was at first.
  base::Matrix joined;
  /// Rows that are being summed; a combined step's inputs, and the centre of each.
  std::vector<float*> summed;
  std::vector<float*> inputs;
  std::vector<std::uint32_t> centres;

  /// The most pairs in one product. They fill a whole number of SIMD vectors.
  static constexpr std::size_t kPairs = kInputsAtOnce * kOutputsAtOnce;
  base::PageArray<float> gradients{kPairs + base::Matrix::kLineFloats};
  /// List n serves products with n outputs, and holds 1 << k for each pair whose output is number
  /// k. Combined steps fill list 0 with their own labels.
  base::PageArray<std::int32_t> output_bits{(kOutputsAtOnce + 1) * kPairs};
  std::optional<Bf16Products> bf16;
};

/// Some of the steps that were formed together.
struct StepRange {
  const Windows* windows;
  std::size_t first;
  std::size_t end;
};

/// Trains the steps in order. Windows that are not combined must be trained in one call.
Loss train_windows(const Job& job, const StepRange& range, const Workplace& place,
                   WindowScratch& scratch);

}  // namespace wordwarp::training
