// Samples and trains in one kernel. For each input x of a window and each of its targets y, whose
// label is 1 for the centre, 0 for a negative, or the turn taken at a node of the softmax's tree:
//
//   g = alpha * (label - sigmoid(x . y)),   x += g y,   y += g x
//
// A block is one warp. It takes a run of up to 64 tokens, subsamples it (kept_tokens.cuh), and
// trains its windows (window_models.cuh) or tiles (tile_step.cuh) in order. A lane holds every 32nd
// column of a row. Warps add their changes to the matrices atomically, and never wait for each
// other.

#include "kernels/train_fused.hpp"

#include "kernels/subword_ring.cuh"
#include "kernels/tile_step.cuh"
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
      const KeptWindow<Model::kPlain> window{centre, alpha_at(in, centre->index)};
      if (has_pieces) ring.move_to(in, run, static_cast<unsigned>(centre - tokens), window.alpha);
      if (window.context_size() > 0) predictions += Model::train(in, window, stash, loss);
    }
    if (has_pieces) ring.write_all_back(in, run, alpha_at(in, begin));
    add_to_totals(in.totals, loss, predictions);
  }
}

/// As `train_kernel`, but in tiles. Runs that are trained at the same time lie far apart, because
/// one passage uses its own rare words and n-grams far more often than their ceilings allow for.
template <typename Size>
__global__ void __launch_bounds__(kWarpSize, Size::kResidentWarps)
    tile_kernel(const TrainArguments in) {
  using Step = TileStep<typename Size::Row, Size::kOutputs>;
  auto* stash = reinterpret_cast<float*>(shared_memory());
  auto* tokens = reinterpret_cast<KeptToken*>(stash + Step::kStashFloats);
  Step::start(stash);
  const std::uint32_t runs_in_stripe = ((in.end - in.begin - 1) / in.run_tokens / gridDim.x) + 1;
  while (true) {
    const std::uint32_t turn = take_task(in.totals);
    if (turn / gridDim.x >= runs_in_stripe) return;
    const std::uint32_t begin =
        in.begin + (((turn % gridDim.x * runs_in_stripe) + (turn / gridDim.x)) * in.run_tokens);
    if (begin >= in.end) continue;
    const KeptRun run = subsample_run(in, begin, min(in.end, begin + in.run_tokens), tokens);
    size_windows(in, run);

    // The rate follows the order of training.
    const float alpha =
        alpha_at(in, in.begin + (turn / gridDim.x * ((in.end - in.begin) / runs_in_stripe)));
    float loss = 0;
    for (unsigned first = run.first_centre; first < run.end_centre;)
      first = Step::train(in, run, first, alpha, stash, loss);
    unsigned predictions = 0;
    for (unsigned at = run.first_centre; at < run.end_centre; ++at)
      predictions += tokens[at].before + tokens[at].after;
    add_to_totals(in.totals, loss, predictions);
  }
}

struct TileKernel {
  template <typename Size>
  static Variant<TrainArguments> of() {
    return {tile_kernel<Size>, Size::Row::kColumns, Size::kOutputs,
            TileStep<typename Size::Row, Size::kOutputs>::kStashFloats};
  }
};

template <template <typename, unsigned> class Model>
struct KernelOf {
  template <typename Size>
  static Variant<TrainArguments> of() {
    using Sized = Model<typename Size::Row, Size::kOutputs>;
    return {train_kernel<Sized, Size>, Size::Row::kColumns, Size::kOutputs, Sized::kStashFloats};
  }
};

std::vector<Variant<TrainArguments>> variants_of(const FusedKind& kind) {
  if (kind.in_tiles) return tile_variants<TileKernel>();
  if (!kind.is_plain) return roomy_variants<KernelOf<AnyModel>>();
  return kind.join == training::Join::kMean ? tight_variants<KernelOf<Cbow>>()
                                            : tight_variants<KernelOf<SkipGram>>();
}

}  // namespace

FusedTrainer::FusedTrainer(const FusedKind& kind, unsigned dim, unsigned window) {
  const Variant<TrainArguments> chosen = variant_for(variants_of(kind), dim);
  kernel_ = chosen.kernel;
  rows_at_once_ = chosen.outputs;
  shared_bytes_ = static_cast<unsigned>((chosen.stash_floats * sizeof(float)) +
                                        (max_kept_tokens(window) * sizeof(KeptToken)));
}

std::vector<unsigned> FusedTrainer::dim_classes(const FusedKind& kind) {
  std::vector<unsigned> dims;
  for (const auto& each : variants_of(kind)) dims.push_back(each.max_dim);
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
