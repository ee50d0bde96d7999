#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "train/cuda/cuda_engine.hpp"
#include "train/cuda/launcher.hpp"

namespace wordwarp::training {

/// One GPU with its own copy of the model. Its device must be current when it is constructed. After
/// that, its methods make the device current themselves.
class Card {
 public:
  Card(const Job& job, Gpu gpu, const CudaOverrides& overrides);
  Card(const Card&) = delete;
  Card& operator=(const Card&) = delete;
  ~Card();

  [[nodiscard]] const Gpu& gpu() const { return gpu_; }
  [[nodiscard]] std::uint32_t steps_in_flight() const { return plan_.steps_in_flight; }
  [[nodiscard]] const DeviceModel& model() const { return model_; }
  /// The stream that trains.
  [[nodiscard]] const device::Stream& stream() const { return compute_; }
  [[nodiscard]] std::uint64_t words() const { return words_; }
  /// The speed over the last few batches, by the device's own clock. It is 0 until one has
  /// finished.
  [[nodiscard]] double words_per_second() const {
    return timed_seconds_ > 0 ? timed_words_ / timed_seconds_ : 0;
  }

  /// These four keep the contracts of `Engine`'s methods of the same names.
  [[nodiscard]] std::size_t batch_tokens() const;
  Loss train(const Batch& batch);
  Loss drain();
  void store_weights();

  /// Throws `MemoryError` unless the device has so much free for the model.
  void require_memory(std::uint64_t bytes) const;

 private:
  /// One batch on its way. While the device trains one slot, the host fills the other.
  struct Slot {
    device::PinnedBuffer<std::uint32_t> staged{0};
    device::Buffer<std::uint32_t> payload{0};
    device::Buffer<kernels::TrainTotals> totals{1};
    device::PinnedBuffer<kernels::TrainTotals> fetched_totals{1};
    device::Event uploaded;
    device::Event started{device::Timing::kOn};
    device::Event trained{device::Timing::kOn};
    /// The number of centres in the slot's batch, or 0 if the slot is free.
    std::size_t words = 0;
  };

  Loss wait(Slot& slot);
  /// Both return where the device will have the batch's payload.
  const std::uint32_t* upload(std::span<const std::uint32_t> values, Slot& slot) const;
  [[nodiscard]] const std::uint32_t* find_resident(const Batch& batch) const;
  void make_ids_resident();
  [[nodiscard]] std::size_t tokens_per_kernel() const;
  [[nodiscard]] DeviceModel allocate_model() const;

  Job job_;
  Gpu gpu_;
  std::size_t batches_ = 0;
  std::uint64_t words_ = 0;
  double timed_words_ = 0;
  double timed_seconds_ = 0;

  device::Stream compute_;
  std::unique_ptr<Launcher> launcher_;
  StalenessPlan plan_;
  DeviceModel model_;
  /// This process's whole id stream, or empty if batches are uploaded one by one.
  device::Buffer<std::uint32_t> resident_ids_{0};
  std::array<Slot, 2> slots_;
  device::Stream uploads_;
  device::Finisher finisher_{compute_};
};

}  // namespace wordwarp::training
