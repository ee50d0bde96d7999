#include "base/stretch.hpp"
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
    const kernels::PlannedSteps steps = planner_.steps_at(work.payload, *work.batch);
    const std::size_t parts = ((work.batch->end - work.batch->begin - 1) / work.most_tokens) + 1;
    for (std::size_t i = 0; i < parts; ++i) {
      const base::Stretch part = base::Stretch{0, steps.count}.part(i, parts);
      stream_->zero_at(&work.totals->tasks_taken);
      trainer_.launch({work.model->view(), steps, static_cast<std::uint32_t>(part.begin),
                       static_cast<std::uint32_t>(part.end), work.totals},
                      work.steps_in_flight, *stream_);
    }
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
