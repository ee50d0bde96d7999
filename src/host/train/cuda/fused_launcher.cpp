#include <algorithm>

#include "kernels/train_fused.hpp"
#include "train/cuda/launcher.hpp"

namespace wordwarp::training {
namespace {

/// The device gets the ids, and does its own sampling.
class FusedLauncher final : public Launcher {
 public:
  FusedLauncher(const Job& job, const device::Stream& stream)
      : job_(job),
        stream_(&stream),
        trainer_(fused_kind(*job.options), job.options->dim, job.options->window) {}

  [[nodiscard]] std::uint32_t capacity(const Gpu& gpu) const override {
    const std::size_t ring_bytes =
        spare_rows_per_step() * job_.weights->input.stride() * sizeof(float);
    return std::min(gpu.multiprocessors * trainer_.resident_warps_per_multiprocessor(),
                    static_cast<unsigned>(kScratchBytes / (ring_bytes + 1)));
  }
  [[nodiscard]] std::size_t spare_rows_per_step() const override {
    const bool has_ring = job_.options->subwords && job_.options->batching != Batching::kTile;
    return has_ring ? kernels::ring_rows(job_.options->window) : 0;
  }

  [[nodiscard]] bool takes_ids() const override { return true; }
  std::span<const std::uint32_t> prepare(const Batch& batch) override { return batch.ids; }

  void launch(const Launch& work) override {
    const Batch& batch = *work.batch;
    const TrainOptions& options = *job_.options;
    // Several runs for each warp, so that all finish at about the same time.
    constexpr std::size_t kRunsPerWarp = 8;
    // A shorter run would leave its tiles mostly empty.
    const std::size_t shortest_run = options.batching == Batching::kTile ? 32 : 1;
    const std::size_t run_tokens =
        std::clamp<std::size_t>((batch.end - batch.begin) / (kRunsPerWarp * work.steps_in_flight),
                                shortest_run, kernels::kMaxRunTokens);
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
                     .join = join_of(options),
                     .targets_by_pair = has_targets_by_pair(options),
                     .fresh_negatives = options.batching == Batching::kPair,
                     .shared_noise_bits = shared_noise_bits(options),
                     .negatives_per_tile = negatives_per_tile(options),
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

kernels::FusedKind fused_kind(const TrainOptions& options) {
  return {.join = join_of(options),
          .is_plain = !has_position_blocks(options) && !has_targets_by_pair(options) &&
                      !options.subwords && !options.hierarchical_softmax &&
                      options.batching != Batching::kCombined,
          .in_tiles = options.batching == Batching::kTile};
}

std::unique_ptr<Launcher> make_fused_launcher(const Job& job, const device::Stream& stream) {
  return std::make_unique<FusedLauncher>(job, stream);
}

}  // namespace wordwarp::training
