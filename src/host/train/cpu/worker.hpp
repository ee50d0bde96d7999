#pragma once

#include <cstddef>
#include <memory>

#include "base/stretch.hpp"
#include "train/cpu/mean_kernel.hpp"
#include "train/cpu/row_copies.hpp"
#include "train/cpu/sharing.hpp"
#include "train/cpu/tile_kernel.hpp"
#include "train/cpu/window_kernel.hpp"

namespace wordwarp::training {

/// What a worker trains between loading its copies and handing their changes over.
struct Task {
  /// Places in the batch's ids, whose examples the worker forms.
  base::Stretch tokens;
  /// If `combined.windows` is set, the worker trains these ready-made steps instead.
  StepRange combined;
};

/// All that one thread needs to train tasks: its copies of rows, its examples and its scratch.
class alignas(128) Worker {
 public:
  /// The job's batching must not be `kAuto`.
  Worker(const Job& job, const Sharing& sharing, bool uses_bf16, WorkerWatch* watch);

  /// Leaves changes in the copies, which the caller hands over before `end_task`.
  Loss train(const Batch& batch, const Task& task, float alpha);
  void end_task();

  [[nodiscard]] const RowCopies& input() const { return input_; }
  [[nodiscard]] const RowCopies& output() const { return output_; }
  [[nodiscard]] PhaseMarker& phase() { return *phase_; }

 private:
  Loss train_in_tiles(const Batch& batch, base::Stretch tokens, float alpha);
  Loss train_in_windows(const Batch& batch, base::Stretch tokens, float alpha);
  Loss train_in_pool(const Batch& batch, base::Stretch tokens, float alpha);
  Loss train_combined(const StepRange& range, float alpha);
  void claim_inputs(std::span<const std::uint32_t> words);
  void claim_outputs(std::span<const std::uint32_t> targets);
  Workplace load_copies(float alpha);

  Job job_;
  WorkerWatch* watch_;
  bool is_frozen_;
  RowCopies input_;
  RowCopies output_;
  std::unique_ptr<PhaseMarker> phase_ = std::make_unique<PhaseMarker>();
  Windows windows_;
  WindowScratch window_scratch_;
  Tiles tiles_;
  TileScratch tile_scratch_;
  PooledWindows pooled_;
  MeanScratch mean_scratch_;
};

}  // namespace wordwarp::training
