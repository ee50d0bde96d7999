#include "kernels/train_fused.hpp"

#include "kernels/subword_ring.cuh"
#include "kernels/variants.cuh"
#include "kernels/window_models.cuh"

namespace wordwarp::kernels {
namespace {

/// Each warp takes runs of text until none is left, and trains a run's windows one after another.
template <typename Model, typename Size>
__global__ void __launch_bounds__(kWarpSize, Size::kResidentWarps)
    train_kernel(const TrainArguments in) {
  auto* stash = reinterpret_cast<float*>(shared_memory());
  auto* tokens = reinterpret_cast<KeptToken*>(stash + Model::kStashFloats);
  const bool has_pieces = !Model::kPlain && in.model.rows.pieces.exist();
  const auto alpha_at = [&](std::uint32_t index) {
    return in.alpha + (in.alpha_step * static_cast<float>(index));
  };

  while (true) {
    const std::uint32_t begin = in.begin + (take_task(in.totals) * in.run_tokens);
    if (begin >= in.end) return;
    const KeptRun run = subsample_run(in, begin, min(in.end, begin + in.run_tokens), tokens);
    size_windows(in, run);

    SubwordRing ring(in, run);
    float loss = 0;
    unsigned predictions = 0;
    for (const KeptToken* centre = tokens + run.first_centre; centre < tokens + run.end_centre;
         ++centre) {
      const KeptWindow<Model::kPlain> window{centre, alpha_at(centre->index)};
      if (has_pieces) ring.move_to(in, run, static_cast<unsigned>(centre - tokens), window.alpha);
      if (window.context_size() > 0) predictions += Model::train(in, window, stash, loss);
    }
    if (has_pieces) ring.write_all_back(in, run, alpha_at(begin));
    add_to_totals(in.totals, loss, predictions);
  }
}

template <template <typename, unsigned> class Model>
struct KernelOf {
  template <typename Size>
  static Variant<TrainArguments> of() {
    using Sized = Model<typename Size::Row, Size::kOutputs>;
    return {train_kernel<Sized, Size>, Size::Row::kColumns, Size::kOutputs, Sized::kStashFloats};
  }
};

std::vector<Variant<TrainArguments>> variants_of(Rule rule, bool plain) {
  if (!plain) return roomy_variants<KernelOf<AnyModel>>();
  return rule == Rule::kCbow ? tight_variants<KernelOf<Cbow>>()
                             : tight_variants<KernelOf<SkipGram>>();
}

}  // namespace

FusedTrainer::FusedTrainer(Rule rule, bool plain, unsigned dim, unsigned window) {
  const Variant<TrainArguments> chosen = variant_for(variants_of(rule, plain), dim);
  kernel_ = chosen.kernel;
  outputs_at_once_ = chosen.outputs;
  shared_bytes_ = static_cast<unsigned>((chosen.stash_floats * sizeof(float)) +
                                        (max_kept_tokens(window) * sizeof(KeptToken)));
}

std::vector<unsigned> FusedTrainer::dim_classes(bool plain) {
  std::vector<unsigned> dims;
  for (const auto& each : variants_of(Rule::kSkipGram, plain)) dims.push_back(each.max_dim);
  return dims;
}

unsigned FusedTrainer::resident_warps_per_multiprocessor() const {
  return resident_warps(kernel_, shared_bytes_);
}

void FusedTrainer::launch(const TrainArguments& arguments, unsigned warps,
                          const device::Stream& stream) const {
  kernels::launch(kernel_, {warps, kWarpSize, shared_bytes_}, stream, arguments);
}

}  // namespace wordwarp::kernels
