#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "base/matrix.hpp"
#include "base/pages.hpp"
#include "train/cpu/bf16_products.hpp"
#include "train/cpu/hot_rows.hpp"
#include "train/cpu/phases.hpp"
#include "train/cpu/worker_watch.hpp"
#include "train/engine.hpp"
#include "train/examples/windows.hpp"

namespace wordwarp::training {

/// Output rows that one product holds in registers. More targets make more products.
inline constexpr std::size_t kOutputsAtOnce = 6;

/// One thread's working memory.
struct KernelScratch {
  explicit KernelScratch(const Job& job);

  /// The ring's copies, then what they were when loaded.
  base::Matrix ring_copies;
  /// The ring's rows twice over, so that any window is one run of this list.
  base::PageArray<float*> ring;
  /// For each window of a step, the one input that it has become and what that was at first.
  base::Matrix joined;
  /// Rows that are being summed; a combined step's inputs, and the centre of each.
  std::vector<float*> summed;
  std::vector<float*> inputs;
  std::vector<std::uint32_t> centres;

  /// The most in a product, rounded up to whole vectors.
  std::size_t pairs;
  base::PageArray<float> gradients;
  /// A list for each number of outputs: for each pair, the bit that has its output's number.
  /// List 0 is for combined steps to fill.
  base::PageArray<std::int32_t> output_bits;

  /// Words below this are copied into the ring. The engine sets it, and the next two.
  std::uint32_t contended_words = 0;
  HotRows hot_rows;
  std::optional<Bf16Products> bf16;
  WorkerWatch* watch = nullptr;
  std::unique_ptr<PhaseMarker> phase = std::make_unique<PhaseMarker>();
};

/// Some of a piece's steps, at one learning rate.
struct StepRange {
  const Windows* windows;
  std::size_t first;
  std::size_t end;
  float alpha;
};

/// Trains the steps in order. Other threads may do so on the same weights, without locks.
/// Windows that are not combined must be trained in one call.
Loss train_steps(const Job& job, const StepRange& range, KernelScratch& scratch);

}  // namespace wordwarp::training
