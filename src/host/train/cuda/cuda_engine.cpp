#include "train/cuda/cuda_engine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "device/blas.hpp"
#include "device/choose.hpp"
#include "kernels/train_fused.hpp"
#include "train/cuda/card.hpp"
#include "train/cuda/card_replicas.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::training {
namespace {

/// Divides each batch among its cards by their speeds, so that they finish it together.
class CudaEngine final : public Engine {
 public:
  CudaEngine(const Job& job, std::span<const Gpu> gpus, const CudaOverrides& overrides)
      : job_(job.choosing(fastest_gpu_batching(*job.options))),
        tokens_per_card_(overrides.batch_tokens) {
    for (const Gpu& gpu : gpus) {
      device::use_device(gpu.id);
      cards_.push_back(std::make_unique<Card>(job_, gpu, overrides));
    }
  }

  [[nodiscard]] std::string backend() const override { return gpu_backend_name(); }
  [[nodiscard]] std::string hardware() const override {
    const char* unit = windows_per_step(*job_.options) > 1 ? "step" : "window";
    if (batching() == Batching::kTile) unit = "tile";
    std::vector<std::string> names(cards_.size());
    std::ranges::transform(cards_, names.begin(), [&](const auto& card) {
      return fmt::format("{}, {} in flight", device::describe(card->gpu()),
                         count_of(card->steps_in_flight(), unit));
    });
    return fmt::to_string(fmt::join(names, "; "));
  }
  [[nodiscard]] Batching batching() const override { return job_.options->batching; }
  [[nodiscard]] std::size_t batch_tokens() const override {
    std::size_t tokens = 0;
    for (const auto& card : cards_) tokens += tokens_per_card_.value_or(card->batch_tokens());
    return tokens;
  }

  Loss train(const Batch& batch) override {
    if (cards_.size() == 1) return cards_[0]->train(batch);
    const std::vector<double> speeds = relative_speeds();
    const std::size_t tokens = batch.end - batch.begin;
    double speed_left = std::reduce(speeds.begin(), speeds.end());
    Loss loss;
    for (std::size_t i = 0, first = 0; i < cards_.size(); speed_left -= speeds[i++]) {
      const std::size_t left = tokens - first;
      const std::size_t share =
          i + 1 == cards_.size()
              ? left
              : static_cast<std::size_t>(static_cast<double>(left) * speeds[i] / speed_left);
      if (share > 0) loss += cards_[i]->train(batch.part(first, share));
      first += share;
    }
    return loss;
  }

  Loss drain() override {
    Loss loss;
    for (const auto& card : cards_) loss += card->drain();
    return loss;
  }

  void store_weights() override { cards_[0]->store_weights(); }

  [[nodiscard]] std::size_t replica_count() const override { return cards_.size(); }
  [[nodiscard]] std::vector<std::uint64_t> words_by_replica() const override {
    std::vector<std::uint64_t> words(cards_.size());
    std::ranges::transform(cards_, words.begin(), &Card::words);
    return words;
  }
  std::unique_ptr<Replicas> replicate(std::size_t most_floats) override {
    return make_card_replicas(job_, cards_, most_floats);
  }

 private:
  /// Cards are weighed by their multiprocessors until all have been timed. No speed is so low that
  /// its card would get no work, and so never be timed again.
  [[nodiscard]] std::vector<double> relative_speeds() const {
    const bool timed =
        std::ranges::all_of(cards_, [](const auto& card) { return card->words_per_second() > 0; });
    std::vector<double> speeds(cards_.size());
    std::ranges::transform(cards_, speeds.begin(), [&](const auto& card) {
      return timed ? card->words_per_second() : card->gpu().multiprocessors;
    });
    const double least = std::ranges::max(speeds) / 64;
    for (double& speed : speeds) speed = std::max(speed, least);
    return speeds;
  }

  Job job_;
  std::optional<std::size_t> tokens_per_card_;
  std::vector<std::unique_ptr<Card>> cards_;
};

}  // namespace

std::unique_ptr<Engine> make_cuda_engine(const Job& job, std::span<const Gpu> gpus,
                                         const CudaOverrides& overrides) {
  return std::make_unique<CudaEngine>(job, gpus, overrides);
}

void start_device(const Gpu& gpu) { device::use_device(gpu.id); }

void require_cublas() { device::Blas::require(); }

std::vector<unsigned> cuda_dim_classes(const TrainOptions& options) {
  if (options.kernel == Kernel::kGemm) return {160};  // More than one strip of columns.
  TrainOptions chosen = options;
  if (chosen.batching == Batching::kAuto) chosen.batching = fastest_gpu_batching(options);
  return kernels::FusedTrainer::dim_classes(fused_kind(chosen));
}

}  // namespace wordwarp::training
