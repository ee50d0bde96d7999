#include "kernels/train_combined.hpp"
#include "train/cuda/launcher.hpp"
#include "train/cuda/step_planner.hpp"

namespace wordwarp::training {
namespace {

/// Each choice of windows depends on those before it, so the host makes them.
class CombinedLauncher final : public Launcher {
 public:
  CombinedLauncher(const Job& job, const device::Stream& stream)
      : planner_(job), trainer_(job.options->dim), stream_(&stream) {}

  [[nodiscard]] std::uint32_t capacity(const Gpu& gpu) const override {
    return gpu.multiprocessors * trainer_.resident_warps_per_multiprocessor();
  }

  std::span<const std::uint32_t> prepare(const Batch& batch) override {
    return planner_.plan(batch);
  }

  void launch(const Launch& work) override {
    trainer_.launch({work.model->view(), planner_.steps_at(work.payload, *work.batch), work.totals},
                    work.steps_in_flight, *stream_);
  }

 private:
  StepPlanner planner_;
  kernels::CombinedTrainer trainer_;
  const device::Stream* stream_;
};

}  // namespace

std::unique_ptr<Launcher> make_combined_launcher(const Job& job, const device::Stream& stream) {
  return std::make_unique<CombinedLauncher>(job, stream);
}

}  // namespace wordwarp::training
