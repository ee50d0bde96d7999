#include "train/cuda/card.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "corpus/corpus_data.hpp"
#include "device/choose.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::training {
namespace {

constexpr std::uint64_t kMostBatchTokens = std::uint64_t{1} << 22;

/// Adds an eighth, so that a slightly longer batch needs no new buffer.
std::size_t with_slack(std::size_t values) { return values + (values / 8); }

std::unique_ptr<Launcher> make_launcher(const Job& job, const device::Stream& stream) {
  if (job.options->kernel == Kernel::kGemm) return make_gemm_launcher(job, stream);
  if (job.options->batching == Batching::kCombined) return make_combined_launcher(job, stream);
  return make_fused_launcher(job, stream);
}

}  // namespace

Card::Card(const Job& job, Gpu gpu, const CudaOverrides& overrides)
    : job_(job),
      gpu_(std::move(gpu)),
      launcher_(make_launcher(job, compute_)),
      plan_(overrides.staleness ? *overrides.staleness
                                : plan_staleness(job, launcher_->capacity(gpu_))),
      model_(allocate_model()) {
  model_.upload(plan_, compute_);
  if (job.corpus != nullptr && launcher_->takes_ids() && job.options->epochs > 1)
    make_ids_resident();
}

/// cuBLAS asks that a handle's device be current when it is destroyed.
Card::~Card() { device::try_use_device(gpu_.id); }

void Card::require_memory(std::uint64_t bytes) const {
  const std::uint64_t free = device::free_memory_bytes();
  if (bytes <= free) return;
  throw MemoryError(fmt::format(
      "the model needs {} and {} has {} free; raise --min-count, lower --dim or give --backend cpu",
      format_bytes(bytes), device::describe(gpu_), format_bytes(free)));
}

DeviceModel Card::allocate_model() const {
  const std::size_t spare_rows = plan_.steps_in_flight * launcher_->spare_rows_per_step();
  require_memory(DeviceModel::bytes_needed(job_, spare_rows) +
                 (2 * sizeof(std::uint32_t) * with_slack(std::min(kMostBatchTokens, job_.tokens))));
  return {job_, plan_, spare_rows};
}

/// Uploads the whole id stream, if it fits beside what merging would need with a quarter of the
/// free memory to spare.
void Card::make_ids_resident() {
  const std::span<const std::uint32_t> ids = job_.corpus->ids;
  if (ids.size_bytes() + (2 * job_.layout->weight_bytes()) > device::free_memory_bytes() / 4 * 3)
    return;
  resident_ids_ = device::Buffer<std::uint32_t>(ids.size());
  for (std::size_t first = 0; first < ids.size(); first += kMostBatchTokens) {
    base::throw_if_cancelled(*job_.context);
    const auto some = ids.subspan(first, std::min(kMostBatchTokens, ids.size() - first));
    uploads_.upload(some, resident_ids_, first);
    uploads_.synchronize();
    job_.corpus->storage->release(base::bytes_of(some));
  }
}

const std::uint32_t* Card::find_resident(const Batch& batch) const {
  return resident_ids_.data() + (batch.position - job_.corpus->shard.first);
}

/// A desktop's watchdog ends a kernel after about two seconds, and the process cannot use the GPU
/// again. Time goes by the warps at work, of which a small vocabulary allows few.
std::size_t Card::tokens_per_kernel() const {
  constexpr double kSeconds = 0.1;
  double words_in_a_second = words_per_second();
  if (words_in_a_second == 0) {
    words_in_a_second =
        plan_.steps_in_flight * windows_per_warp_second(*job_.options) / job_.tables->kept_share();
  }
  return static_cast<std::size_t>(
      std::clamp<double>(kSeconds * words_in_a_second, plan_.steps_in_flight, kMostBatchTokens));
}

std::size_t Card::batch_tokens() const {
  const std::size_t stretch = job_.options->combine_tokens;
  if (job_.options->batching != Batching::kCombined) return tokens_per_kernel();
  // Whole stretches, so that the same windows are combined as on the CPU, and not too many.
  return std::clamp<std::size_t>(tokens_per_kernel() / stretch, 1, 64) * stretch;
}

Loss Card::wait(Slot& slot) {
  if (slot.words == 0) return {};
  slot.trained.synchronize();
  constexpr double kRemembered = 0.75;
  timed_words_ = (kRemembered * timed_words_) + static_cast<double>(std::exchange(slot.words, 0));
  timed_seconds_ = (kRemembered * timed_seconds_) + slot.trained.seconds_since(slot.started);
  return {slot.fetched_totals.data()->loss, slot.fetched_totals.data()->predictions};
}

const std::uint32_t* Card::upload(std::span<const std::uint32_t> values, Slot& slot) const {
  if (values.size() > slot.staged.size()) {
    slot.staged = device::PinnedBuffer<std::uint32_t>(with_slack(values.size()));
    slot.payload = device::Buffer<std::uint32_t>(slot.staged.size());
  }
  std::ranges::copy(values, slot.staged.data());
  uploads_.upload<std::uint32_t>(slot.staged.span().first(values.size()), slot.payload);
  uploads_.record(slot.uploaded);
  compute_.wait_for(slot.uploaded);
  return slot.payload.data();
}

Loss Card::train(const Batch& batch) {
  device::use_device(gpu_.id);
  const std::span<const std::uint32_t> payload = launcher_->prepare(batch);
  Slot& slot = slots_.at(batches_++ % slots_.size());
  const Loss finished = wait(slot);
  const std::uint32_t* on_device =
      resident_ids_.size() > 0 ? find_resident(batch) : upload(payload, slot);

  compute_.zero(slot.totals);
  compute_.record(slot.started);
  launcher_->launch(
      {&batch, on_device, &model_, plan_.steps_in_flight, tokens_per_kernel(), slot.totals.data()});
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
