#include <algorithm>

#include "kernels/train_fused.hpp"
#include "train/cuda/launcher.hpp"

namespace wordwarp::training {
namespace {

using kernels::Rule;

Rule rule_of(const TrainOptions& options) {
  if (options.model == Model::kCbow) return Rule::kCbow;
  if (options.model == Model::kCwindow) return Rule::kCwindow;
  return has_targets_by_pair(options) ? Rule::kEachPair : Rule::kSkipGram;
}

/// The device gets the ids, and does its own sampling.
class FusedLauncher final : public Launcher {
 public:
  FusedLauncher(const Job& job, const device::Stream& stream)
      : job_(job),
        stream_(&stream),
        trainer_(rule_of(*job.options), is_plain(*job.options), job.options->dim,
                 job.options->window) {}

  [[nodiscard]] std::uint32_t capacity(const Gpu& gpu) const override {
    const std::size_t ring_bytes =
        spare_rows_per_step() * job_.weights->input.stride() * sizeof(float);
    return std::min(gpu.multiprocessors * trainer_.resident_warps_per_multiprocessor(),
                    static_cast<unsigned>(kScratchBytes / (ring_bytes + 1)));
  }
  [[nodiscard]] std::size_t spare_rows_per_step() const override {
    return job_.options->subwords ? kernels::ring_rows(job_.options->window) : 0;
  }

  std::span<const std::uint32_t> prepare(const Batch& batch) override { return batch.ids; }

  void launch(const Launch& work) override {
    const Batch& batch = *work.batch;
    const TrainOptions& options = *job_.options;
    // Several runs for each warp, so that all finish at about the same time.
    constexpr std::size_t kRunsPerWarp = 8;
    const std::size_t run_tokens =
        std::clamp<std::size_t>((batch.end - batch.begin) / (kRunsPerWarp * work.steps_in_flight),
                                1, kernels::kMaxRunTokens);
    trainer_.launch({.sampler = work.model->sampler(batch.epoch_key),
                     .model = work.model->view(),
                     .ids = work.payload,
                     .position = batch.position,
                     .id_count = static_cast<std::uint32_t>(batch.ids.size()),
                     .begin = static_cast<std::uint32_t>(batch.begin),
                     .end = static_cast<std::uint32_t>(batch.end),
                     .run_tokens = static_cast<std::uint32_t>(run_tokens),
                     .alpha = static_cast<float>(batch.alpha),
                     .alpha_step = static_cast<float>(batch.alpha_step),
                     .rule = rule_of(options),
                     .fresh_negatives = options.batching == Batching::kPair,
                     .row_per_block = options.model == Model::kStructured,
                     .first_ring_row = static_cast<std::uint32_t>(job_.weights->input.rows()),
                     .totals = work.totals},
                    work.steps_in_flight, *stream_);
  }

 private:
  Job job_;
  const device::Stream* stream_;
  kernels::FusedTrainer trainer_;
};

}  // namespace

bool is_plain(const TrainOptions& options) {
  return !has_position_blocks(options) && !has_targets_by_pair(options) && !options.subwords &&
         !options.hierarchical_softmax && options.batching != Batching::kCombined;
}

std::unique_ptr<Launcher> make_fused_launcher(const Job& job, const device::Stream& stream) {
  return std::make_unique<FusedLauncher>(job, stream);
}

}  // namespace wordwarp::training
