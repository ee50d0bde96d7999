#include "train/cuda/cuda_engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/format.hpp"
#include "device/blas.hpp"
#include "device/choose.hpp"
#include "device/emulation.hpp"
#include "kernels/train_fused.hpp"
#include "train/cuda/launcher.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::training {
namespace {

/// Long enough to hide a launch, and short enough for Ctrl-C and a desktop's watchdog.
std::size_t default_batch_tokens(const Job& job) {
  constexpr double kFlopsPerBatch = 2e11;
  constexpr std::uint64_t kMostTokens = std::uint64_t{1} << 22;
  const TrainOptions& options = *job.options;
  const auto affordable = static_cast<std::uint64_t>(kFlopsPerBatch / flops_per_window(options));
  const std::uint64_t tokens = std::min({affordable, kMostTokens, job.tokens});
  if (options.batching != Batching::kCombined) return tokens;
  // Whole stretches, so that the same windows are combined as on the CPU, and not too many.
  return std::clamp<std::uint64_t>(tokens / options.combine_tokens, 1, 64) * options.combine_tokens;
}

std::unique_ptr<Launcher> make_launcher(const Job& job, const device::Stream& stream) {
  if (job.options->kernel == Kernel::kGemm) return make_gemm_launcher(job, stream);
  if (job.options->batching == Batching::kCombined) return make_combined_launcher(job, stream);
  return make_fused_launcher(job, stream);
}

/// One batch on its way. While the device trains one slot, the host fills the other.
struct Slot {
  device::PinnedBuffer<std::uint32_t> staged{0};
  device::Buffer<std::uint32_t> payload{0};
  device::Buffer<kernels::TrainTotals> totals{1};
  device::PinnedBuffer<kernels::TrainTotals> fetched_totals{1};
  device::Event uploaded;
  device::Event trained;
  bool in_use = false;

  Loss wait() {
    if (!std::exchange(in_use, false)) return {};
    trained.synchronize();
    return {fetched_totals.data()->loss, fetched_totals.data()->predictions};
  }

  /// After `wait`.
  void upload(std::span<const std::uint32_t> values, const device::Stream& stream) {
    if (values.size() > staged.size()) {
      staged = device::PinnedBuffer<std::uint32_t>(values.size() + (values.size() / 8));
      payload = device::Buffer<std::uint32_t>(staged.size());
    }
    std::ranges::copy(values, staged.data());
    stream.upload<std::uint32_t>(staged.span().first(values.size()), payload);
    stream.record(uploaded);
  }
};

class CudaEngine final : public Engine {
 public:
  CudaEngine(const Job& job, Gpu gpu, const CudaOverrides& overrides)
      : job_(job),
        gpu_(std::move(gpu)),
        batch_tokens_(overrides.batch_tokens.value_or(default_batch_tokens(job))),
        launcher_(make_launcher(job, compute_)),
        plan_(overrides.staleness ? *overrides.staleness
                                  : plan_staleness(job, launcher_->capacity(gpu_))),
        model_(allocate_model()) {
    model_.upload(plan_, compute_);
  }

  [[nodiscard]] std::string backend() const override { return device::gpu_backend_name(); }
  [[nodiscard]] std::string hardware() const override {
    return fmt::format("{}, {} in flight", device::describe(gpu_),
                       base::count_of(plan_.steps_in_flight,
                                      windows_per_step(*job_.options) > 1 ? "step" : "window"));
  }
  [[nodiscard]] std::size_t batch_tokens() const override { return batch_tokens_; }

  Loss train(const Batch& batch) override {
    const std::span<const std::uint32_t> payload = launcher_->prepare(batch);
    Slot& slot = slots_.at(batches_++ % slots_.size());
    const Loss finished = slot.wait();
    slot.upload(payload, uploads_);

    compute_.zero(slot.totals);
    compute_.wait_for(slot.uploaded);
    launcher_->launch(
        {&batch, slot.payload.data(), &model_, plan_.steps_in_flight, slot.totals.data()});
    compute_.download(slot.totals, slot.fetched_totals.span());
    compute_.record(slot.trained);
    slot.in_use = true;
    return finished;
  }

  Loss drain() override {
    Loss loss;
    for (Slot& slot : slots_) loss += slot.wait();
    return loss;
  }

  void store_weights() override { model_.download_weights(compute_); }

 private:
  [[nodiscard]] DeviceModel allocate_model() const {
    const std::size_t spare_rows = plan_.steps_in_flight * launcher_->spare_rows_per_step();
    const std::uint64_t needed =
        DeviceModel::bytes_needed(job_, spare_rows) +
        (2 * sizeof(std::uint32_t) * std::min<std::uint64_t>(batch_tokens_, job_.tokens));
    if (const std::uint64_t free = device::free_memory_bytes(); needed > free) {
      throw MemoryError(fmt::format(
          "the model needs {} and {} has {} free; raise --min-count, lower "
          "--dim or give --backend cpu",
          base::format_bytes(needed), device::describe(gpu_), base::format_bytes(free)));
    }
    return {job_, plan_, spare_rows};
  }

  Job job_;
  Gpu gpu_;
  std::size_t batch_tokens_;
  std::size_t batches_ = 0;

  device::Stream compute_;
  std::unique_ptr<Launcher> launcher_;
  StalenessPlan plan_;
  DeviceModel model_;
  std::array<Slot, 2> slots_;
  device::Stream uploads_;
  device::Finisher finisher_{compute_};
};

}  // namespace

std::unique_ptr<Engine> make_cuda_engine(const Job& job, const Gpu& gpu,
                                         const CudaOverrides& overrides) {
  device::use_device(gpu.id);
  return std::make_unique<CudaEngine>(job, gpu, overrides);
}

void require_cublas() { device::Blas::require(); }

std::vector<unsigned> cuda_dim_classes(const TrainOptions& options) {
  if (options.kernel == Kernel::kGemm) return {160};  // More than a tile.
  return kernels::FusedTrainer::dim_classes(is_plain(options));
}

}  // namespace wordwarp::training
