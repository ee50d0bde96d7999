#pragma once

#include "device/resources.hpp"
#include "kernels/train_arguments.hpp"

namespace wordwarp::kernels {

struct CombinedArguments {
  ModelView model;
  PlannedSteps steps;
  /// This launch trains the steps from `first_step` up to `end_step`.
  std::uint32_t first_step;
  std::uint32_t end_step;
  TrainTotals* totals;
};

/// Trains combined windows on the current device, with a warp to a step.
class CombinedTrainer {
 public:
  explicit CombinedTrainer(unsigned dim);

  [[nodiscard]] unsigned resident_warps_per_multiprocessor() const;
  /// At most `warps` steps are in flight.
  void launch(const CombinedArguments& arguments, unsigned warps,
              const device::Stream& stream) const;

 private:
  void (*kernel_)(CombinedArguments) = nullptr;
  unsigned shared_bytes_ = 0;
};

}  // namespace wordwarp::kernels
