// Trains combined windows (pSGNScc). The windows of a step share their targets y. An input x is a
// context word's row or, for CBOW, the context's mean. With label 1 only where y is x's own centre:
//
//   g = alpha * (label - sigmoid(x . y)),   x += g y,   y += g x
//
// A warp takes one step at a time. It holds a group of targets in registers while every input of
// the step meets them, as output_group.cuh describes.

#include "kernels/train_combined.hpp"

#include "kernels/input_rows.cuh"
#include "kernels/output_group.cuh"
#include "kernels/variants.cuh"

namespace wordwarp::kernels {
namespace {

/// Returns this lane's share of the loss.
template <typename Row, typename Group>
__device__ __forceinline__ float meet_window(const CombinedArguments& in,
                                             const training::Window& window, float alpha,
                                             Group& group) {
  const auto row_at = [&](unsigned ordinal) {
    return __ldg(in.steps.words + window.context_at(ordinal));
  };
  group.aim_at(in.steps.words[window.centre]);
  float loss = 0;
  if (in.steps.cbow) {
    Row row = mean_of_rows<Row>(in.model, window.context_size(), row_at);
    loss =
        group.meet(row, alpha, [&](unsigned slice, float change) { row.values[slice] = change; });
    add_to_rows(in.model, row, alpha, window.context_size(), row_at);
  } else {
#pragma unroll 1
    for (unsigned c = 0; c < window.context_size(); ++c)
      loss += group.meet_row(in.model, row_at(c), alpha);
  }
  return loss;
}

/// A warp takes a run of steps at a time, so that those in flight lie far apart in the text.
template <typename Size>
__global__ void __launch_bounds__(kWarpSize, Size::kResidentWarps)
    combined_kernel(const CombinedArguments in) {
  using Row = typename Size::Row;
  using Group = OutputGroup<Row, Size::kOutputs>;
  constexpr unsigned kStepsPerRun = 8;
  const PlannedSteps& steps = in.steps;
  while (true) {
    const std::uint32_t first = in.first_step + (take_task(in.totals) * kStepsPerRun);
    if (first >= in.end_step) return;
    float loss = 0;
    unsigned predictions = 0;
    for (std::uint32_t step = first; step < min(in.end_step, first + kStepsPerRun); ++step) {
      const training::Window* begin = steps.windows + steps.starts[step];
      const training::Window* end = steps.windows + steps.starts[step + 1];
      const float alpha = steps.alpha + (steps.alpha_step * static_cast<float>(step));
      const auto target_at = [&](unsigned number) {
        return steps.targets[begin->first_target + number];
      };
      Group::for_each(in.model, begin->targets, target_at, alpha,
                      reinterpret_cast<float*>(shared_memory()), [&](Group& group) {
                        for (const training::Window* window = begin; window < end; ++window)
                          loss += meet_window<Row>(in, training::Window(*window), alpha, group);
                      });
      for (const training::Window* window = begin; window < end; ++window)
        predictions += steps.cbow ? 1 : window->context_size();
    }
    add_to_totals(in.totals, loss, predictions);
  }
}

struct Kernel {
  template <typename Size>
  static Variant<CombinedArguments> of() {
    return {combined_kernel<Size>, Size::Row::kColumns, Size::kOutputs,
            OutputGroup<typename Size::Row, Size::kOutputs>::kStashFloats};
  }
};

}  // namespace

CombinedTrainer::CombinedTrainer(unsigned dim) {
  const Variant<CombinedArguments> chosen = variant_for(roomy_variants<Kernel>(), dim);
  kernel_ = chosen.kernel;
  shared_bytes_ = static_cast<unsigned>(chosen.stash_floats * sizeof(float));
}

unsigned CombinedTrainer::resident_warps_per_multiprocessor() const {
  return resident_warps(kernel_, shared_bytes_);
}

void CombinedTrainer::launch(const CombinedArguments& arguments, unsigned warps,
                             const device::Stream& stream) const {
  kernels::launch(kernel_, {warps, kWarpSize, shared_bytes_}, stream, arguments);
}

}  // namespace wordwarp::kernels
