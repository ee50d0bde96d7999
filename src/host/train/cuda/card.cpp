#include "train/cuda/card.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "device/choose.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::training {
namespace {

std::unique_ptr<Launcher> make_launcher(const Job& job, const device::Stream& stream) {
  if (job.options->kernel == Kernel::kGemm) return make_gemm_launcher(job, stream);
  if (job.options->batching == Batching::kCombined) return make_combined_launcher(job, stream);
  return make_fused_launcher(job, stream);
}

}  // namespace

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

Card::Card(const Job& job, Gpu gpu, const CudaOverrides& overrides)
    : gpu_(std::move(gpu)),
      launcher_(make_launcher(job, compute_)),
      plan_(overrides.staleness ? *overrides.staleness
                                : plan_staleness(job, launcher_->capacity(gpu_))),
      model_(allocate_model(job)) {
  model_.upload(plan_, compute_);
}

/// cuBLAS asks that a handle's device be current when it is destroyed.
Card::~Card() { device::try_use_device(gpu_.id); }

void Card::require_memory(std::uint64_t bytes) const {
  const std::uint64_t free = device::free_memory_bytes();
  if (bytes <= free) return;
  throw MemoryError(fmt::format(
      "the model needs {} and {} has {} free; raise --min-count, lower --dim or give --backend cpu",
      base::format_bytes(bytes), device::describe(gpu_), base::format_bytes(free)));
}

DeviceModel Card::allocate_model(const Job& job) const {
  const std::size_t spare_rows = plan_.steps_in_flight * launcher_->spare_rows_per_step();
  require_memory(
      DeviceModel::bytes_needed(job, spare_rows) +
      (2 * sizeof(std::uint32_t) * std::min<std::uint64_t>(default_batch_tokens(job), job.tokens)));
  return {job, plan_, spare_rows};
}

Loss Card::wait(Slot& slot) {
  if (slot.words == 0) return {};
  slot.trained.synchronize();
  constexpr double kRemembered = 0.75;
  timed_words_ = (kRemembered * timed_words_) + static_cast<double>(std::exchange(slot.words, 0));
  timed_seconds_ = (kRemembered * timed_seconds_) + slot.trained.seconds_since(slot.started);
  return {slot.fetched_totals.data()->loss, slot.fetched_totals.data()->predictions};
}

void Card::upload(std::span<const std::uint32_t> values, Slot& slot) const {
  if (values.size() > slot.staged.size()) {
    slot.staged = device::PinnedBuffer<std::uint32_t>(values.size() + (values.size() / 8));
    slot.payload = device::Buffer<std::uint32_t>(slot.staged.size());
  }
  std::ranges::copy(values, slot.staged.data());
  uploads_.upload<std::uint32_t>(slot.staged.span().first(values.size()), slot.payload);
  uploads_.record(slot.uploaded);
}

Loss Card::train(const Batch& batch) {
  device::use_device(gpu_.id);
  const std::span<const std::uint32_t> payload = launcher_->prepare(batch);
  Slot& slot = slots_.at(batches_++ % slots_.size());
  const Loss finished = wait(slot);
  upload(payload, slot);

  compute_.zero(slot.totals);
  compute_.wait_for(slot.uploaded);
  compute_.record(slot.started);
  launcher_->launch(
      {&batch, slot.payload.data(), &model_, plan_.steps_in_flight, slot.totals.data()});
  compute_.download(slot.totals, slot.fetched_totals.span());
  compute_.record(slot.trained);
  slot.words = batch.end - batch.begin;
  words_ += slot.words;
  return finished;
}

Loss Card::drain() {
  device::use_device(gpu_.id);
  Loss loss;
  for (Slot& slot : slots_) loss += wait(slot);
  return loss;
}

void Card::store_weights() {
  device::use_device(gpu_.id);
  model_.download_weights(compute_);
}

}  // namespace wordwarp::training
