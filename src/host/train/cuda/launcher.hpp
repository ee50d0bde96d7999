#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "kernels/train_fused.hpp"
#include "train/cuda/device_model.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::training {

/// One batch on the device.
struct Launch {
  const Batch* batch;
  /// The copy of what `Launcher::prepare` returned.
  const std::uint32_t* payload;
  const DeviceModel* model;
  std::uint32_t steps_in_flight;
  /// The most tokens that one kernel may train. Only a batch of combined windows can be longer.
  std::size_t most_tokens;
  kernels::TrainTotals* totals;
};

/// One way to train on a GPU. The engine owns the model, and carries batches to and fro.
class Launcher {
 public:
  Launcher() = default;
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;
  virtual ~Launcher() = default;

  /// How many steps could be in flight.
  [[nodiscard]] virtual std::uint32_t capacity(const Gpu& gpu) const = 0;
  /// The scratch rows that each step in flight needs, after the input matrix.
  [[nodiscard]] virtual std::size_t spare_rows_per_step() const { return 0; }

  /// Whether `prepare` returns the batch's ids as they are.
  [[nodiscard]] virtual bool takes_ids() const { return false; }
  /// What the device needs of a batch. It lasts until the next call.
  virtual std::span<const std::uint32_t> prepare(const Batch& batch) = 0;
  /// Queues the batch that was prepared last.
  virtual void launch(const Launch& work) = 0;
};

/// The most device memory that a launcher's steps in flight may take.
inline constexpr std::size_t kScratchBytes = std::size_t{256} << 20;

/// The stream must outlive the launcher.
std::unique_ptr<Launcher> make_fused_launcher(const Job& job, const device::Stream& stream);
std::unique_ptr<Launcher> make_combined_launcher(const Job& job, const device::Stream& stream);
std::unique_ptr<Launcher> make_gemm_launcher(const Job& job, const device::Stream& stream);

kernels::FusedKind fused_kind(const TrainOptions& options);

}  // namespace wordwarp::training
