#include "train/cuda/cuda_engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/format.hpp"
#include "device/choose.hpp"
#include "device/emulation.hpp"
#include "device/resources.hpp"
#include "kernels/train_fused.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::training {
namespace {

/// Long enough to hide a launch, and short enough for Ctrl-C and a desktop's watchdog.
std::size_t default_batch_tokens(const Job& job) {
  constexpr double kFlopsPerBatch = 2e11;
  constexpr std::uint64_t kMostTokens = std::uint64_t{1} << 22;
  const auto affordable =
      static_cast<std::uint64_t>(kFlopsPerBatch / flops_per_window(*job.options));
  return std::min({affordable, kMostTokens, job.tokens});
}

/// One batch on its way. While the device trains one slot, the host fills the other.
struct Slot {
  explicit Slot(std::size_t tokens) : staged_ids(tokens), ids(tokens) {}

  device::PinnedBuffer<std::uint32_t> staged_ids;
  device::Buffer<std::uint32_t> ids;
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
};

class CudaEngine final : public Engine {
 public:
  CudaEngine(const Job& job, Gpu gpu, const CudaOverrides& overrides)
      : job_(job),
        gpu_(std::move(gpu)),
        trainer_(job.options->model == Model::kCbow, job.options->dim, job.options->window),
        plan_(overrides.staleness ? *overrides.staleness : plan_staleness(job, capacity())),
        batch_tokens_(overrides.batch_tokens.value_or(default_batch_tokens(job))),
        input_(job.weights->input.padded().size()),
        output_(job.weights->output.padded().size()),
        keep_thresholds_(job.tables->keep_thresholds().size()),
        noise_(job.tables->noise().size()),
        input_ceilings_(plan_.input_ceilings.size()),
        output_ceilings_(plan_.output_ceilings.size()),
        slots_{Slot(slot_tokens()), Slot(slot_tokens())} {
    compute_.upload<float>(job.weights->input.padded(), input_);
    compute_.upload<float>(job.weights->output.padded(), output_);
    compute_.upload(job.tables->keep_thresholds(), keep_thresholds_);
    compute_.upload(job.tables->noise(), noise_);
    compute_.upload<float>(plan_.input_ceilings, input_ceilings_);
    compute_.upload<float>(plan_.output_ceilings, output_ceilings_);
    compute_.synchronize();
  }

  [[nodiscard]] std::string backend() const override { return device::gpu_backend_name(); }
  [[nodiscard]] std::string hardware() const override {
    return fmt::format("{}, {} in flight", device::describe(gpu_),
                       base::count_of(plan_.windows_in_flight, "window"));
  }
  [[nodiscard]] std::size_t batch_tokens() const override { return batch_tokens_; }

  Loss train(const Batch& batch) override {
    Slot& slot = slots_.at(batches_++ % slots_.size());
    const Loss finished = slot.wait();
    std::ranges::copy(batch.ids, slot.staged_ids.data());
    uploads_.upload<std::uint32_t>(slot.staged_ids.span().first(batch.ids.size()), slot.ids);
    uploads_.record(slot.uploaded);

    compute_.zero(slot.totals);
    compute_.wait_for(slot.uploaded);
    trainer_.launch(arguments_for(batch, slot), plan_.windows_in_flight, compute_);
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

  void store_weights() override {
    compute_.download(input_, job_.weights->input.padded());
    compute_.download(output_, job_.weights->output.padded());
    compute_.synchronize();
  }

 private:
  [[nodiscard]] std::uint32_t capacity() const {
    return gpu_.multiprocessors * trainer_.resident_warps_per_multiprocessor();
  }
  [[nodiscard]] std::size_t slot_tokens() const {
    return batch_tokens_ + (std::size_t{2} * base::kContextReach);
  }

  [[nodiscard]] kernels::TrainArguments arguments_for(const Batch& batch, const Slot& slot) const {
    // Several runs for each warp, so that all finish at about the same time.
    constexpr std::size_t kRunsPerWarp = 8;
    const std::size_t run_tokens = std::clamp<std::size_t>(
        (batch.end - batch.begin) / (kRunsPerWarp * plan_.windows_in_flight), 1,
        kernels::kMaxRunTokens);
    base::WindowSampler sampler = job_.tables->sampler(batch.epoch_key);
    sampler.keep_thresholds = keep_thresholds_.data();
    sampler.noise = noise_.data();
    return {.sampler = sampler,
            .ids = slot.ids.data(),
            .position = batch.position,
            .id_count = static_cast<std::uint32_t>(batch.ids.size()),
            .begin = static_cast<std::uint32_t>(batch.begin),
            .end = static_cast<std::uint32_t>(batch.end),
            .run_tokens = static_cast<std::uint32_t>(run_tokens),
            .alpha = static_cast<float>(batch.alpha),
            .alpha_step = static_cast<float>(batch.alpha_step),
            .input_ceilings = input_ceilings_.data(),
            .output_ceilings = output_ceilings_.data(),
            .damped_words = static_cast<std::uint32_t>(plan_.input_ceilings.size() - 1),
            .dim = static_cast<std::uint32_t>(job_.options->dim),
            .stride = static_cast<std::uint32_t>(job_.weights->input.stride()),
            .input = input_.data(),
            .output = output_.data(),
            .totals = slot.totals.data()};
  }

  Job job_;
  Gpu gpu_;
  kernels::FusedTrainer trainer_;
  StalenessPlan plan_;
  std::size_t batch_tokens_;
  std::size_t batches_ = 0;

  device::Buffer<float> input_;
  device::Buffer<float> output_;
  device::Buffer<std::uint32_t> keep_thresholds_;
  device::Buffer<base::AliasSlot> noise_;
  device::Buffer<float> input_ceilings_;
  device::Buffer<float> output_ceilings_;
  std::array<Slot, 2> slots_;
  device::Stream uploads_;
  device::Stream compute_;
};

}  // namespace

std::unique_ptr<Engine> make_cuda_engine(const Job& job, const Gpu& gpu,
                                         const CudaOverrides& overrides) {
  device::use_device(gpu.id);
  const std::uint64_t needed =
      (2 * job.weights->input.padded().size_bytes()) + job.tables->noise().size_bytes() +
      (2 * sizeof(std::uint32_t) * overrides.batch_tokens.value_or(default_batch_tokens(job)));
  if (const std::uint64_t free = device::free_memory_bytes(); needed > free) {
    throw MemoryError(
        fmt::format("the model needs {} and {} has {} free; raise --min-count, lower "
                    "--dim or give --backend cpu",
                    base::format_bytes(needed), device::describe(gpu), base::format_bytes(free)));
  }
  return std::make_unique<CudaEngine>(job, gpu, overrides);
}

std::vector<unsigned> cuda_dim_classes() { return kernels::FusedTrainer::dim_classes(); }

}  // namespace wordwarp::training
