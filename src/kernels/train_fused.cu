#include "kernels/train_fused.hpp"

#include <algorithm>
#include <array>

#include "kernels/kept_tokens.cuh"
#include "kernels/launch.cuh"
#include "kernels/output_group.cuh"
#include "kernels/warp.cuh"

namespace wordwarp::kernels {
namespace {

/// Warps never meet, so each is a block. On a desktop card's multiprocessor, shared memory has room
/// for about 16; on a B200's, the code for 32 would spill.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900
constexpr unsigned kMostResidentWarps = 32;
#elif __CUDA_ARCH__ == 1000
constexpr unsigned kMostResidentWarps = 28;
#else
constexpr unsigned kMostResidentWarps = 16;
#endif

/// It reads shared memory anew for what it needs, which leaves the registers to the rows.
struct Window {
  const KeptToken* centre;
  float alpha;

  [[nodiscard]] __device__ __forceinline__ unsigned context_size() const {
    return centre->before + centre->after;
  }

  template <typename Visit>
  __device__ __forceinline__ void for_each_context_word(const Visit& visit) const {
#pragma unroll 1
    for (int offset = -centre->before; offset < centre->after; ++offset) {
      visit(centre[offset < 0 ? offset : offset + 1].word);
    }
  }
};

/// Calls `train(group)` with each group of the window's outputs in turn.
template <typename Group, unsigned kOutputs, typename Train>
__device__ __forceinline__ void for_each_group(const TrainArguments& in, const Window& window,
                                               float* stash, const Train& train) {
#pragma unroll 1
  for (unsigned first = 0; first <= in.sampler.negatives; first += kOutputs) {
    const std::uint64_t draws = in.sampler.draws_at(in.position + window.centre->index);
    Group group(in, window.centre->word, draws, first, stash);
    train(group);
    group.write_back(in, window.alpha, stash);
  }
}

/// Each context word predicts the centre.
template <typename Row, unsigned kOutputs>
struct SkipGram {
  using Group = OutputGroup<Row, kOutputs>;
  static constexpr unsigned kStashFloats = Group::kStashFloats;

  /// Returns the number of predictions.
  static __device__ __forceinline__ unsigned train(const TrainArguments& in, const Window& window,
                                                   float* stash, float& loss) {
    for_each_group<Group, kOutputs>(in, window, stash, [&](Group& group) {
      window.for_each_context_word([&](std::uint32_t word) {
        float* row = Row::locate(in.input, in.stride, word);
        Row input;
        input.load(row, in.dim);
        const float scale = damping(in.input_ceilings, in, word, window.alpha);
        loss += group.meet(input, window.alpha, [&](unsigned slice, float change) {
          Row::add_slice(row, in.dim, slice, scale * change);
        });
      });
    });
    return window.context_size();
  }
};

/// The context's mean predicts the centre, and each context word gets the whole gradient.
template <typename Row, unsigned kOutputs>
struct Cbow {
  using Group = OutputGroup<Row, kOutputs>;
  static constexpr unsigned kStashFloats = Group::kStashFloats + Row::kStashFloats;

  static __device__ __forceinline__ unsigned train(const TrainArguments& in, const Window& window,
                                                   float* stash, float& loss) {
    const float share = __fdividef(1.0F, static_cast<float>(window.context_size()));
    Row mean{};
    window.for_each_context_word([&](std::uint32_t word) {
      Row row;
      row.load(Row::locate(in.input, in.stride, word), in.dim);
#pragma unroll
      for (unsigned i = 0; i < Row::kSlices; ++i) mean.values[i] += share * row.values[i];
    });
    mean.stash(stash + Group::kStashFloats);
    for_each_group<Group, kOutputs>(in, window, stash, [&](Group& group) {
      loss += group.meet(mean, window.alpha,
                         [&](unsigned slice, float change) { mean.values[slice] += change; });
    });
    mean.subtract_stash(stash + Group::kStashFloats);
    window.for_each_context_word([&](std::uint32_t word) {
      mean.add_to(Row::locate(in.input, in.stride, word), in.dim,
                  damping(in.input_ceilings, in, word, window.alpha));
    });
    return 1;
  }
};

/// Each warp takes runs of text until none is left, and trains a run's windows one after another.
template <typename Model, unsigned kResidentWarps>
__global__ void __launch_bounds__(kWarpSize, kResidentWarps < kMostResidentWarps
                                                 ? kResidentWarps
                                                 : kMostResidentWarps)
    train_kernel(const TrainArguments in) {
  auto* stash = reinterpret_cast<float*>(shared_memory());
  auto* tokens = reinterpret_cast<KeptToken*>(stash + Model::kStashFloats);

  while (true) {
    const std::uint32_t taken = lane_id() == 0 ? atomicAdd(&in.totals->runs_taken, 1U) : 0;
    const std::uint32_t begin = in.begin + (__shfl_sync(kWholeWarp, taken, 0) * in.run_tokens);
    if (begin >= in.end) return;
    const KeptRun run = subsample_run(in, begin, min(in.end, begin + in.run_tokens), tokens);
    size_windows(in, run);

    float loss = 0;
    unsigned predictions = 0;
    for (const KeptToken* centre = tokens + run.first_centre; centre < tokens + run.end_centre;
         ++centre) {
      const Window window{centre, in.alpha + (in.alpha_step * static_cast<float>(centre->index))};
      if (window.context_size() > 0) predictions += Model::train(in, window, stash, loss);
    }
    loss = warp_sum(loss);
    if (lane_id() == 0) {
      atomicAdd(&in.totals->loss, static_cast<double>(loss));
      atomicAdd(&in.totals->predictions, static_cast<unsigned long long>(predictions));
    }
  }
}

struct Variant {
  unsigned max_dim;
  unsigned outputs;
  struct {
    void (*kernel)(TrainArguments);
    unsigned stash_floats;
  } skip_gram, cbow;
};

/// `kResidentWarps` caps a thread's registers: 32 warps leave it 64, and 8 leave it 255.
template <unsigned kFullSlices, unsigned kSlices, unsigned kOutputs, unsigned kResidentWarps>
constexpr Variant variant() {
  using S = SkipGram<RowPart<kFullSlices, kSlices>, kOutputs>;
  using C = Cbow<RowPart<kFullSlices, kSlices>, kOutputs>;
  return {kSlices * kWarpSize,
          kOutputs,
          {train_kernel<S, kResidentWarps>, S::kStashFloats},
          {train_kernel<C, kResidentWarps>, C::kStashFloats}};
}

/// Each takes over where the one before ends.
const std::array kVariants{variant<0, 2, 6, 32>(),  variant<2, 3, 6, 32>(),
                           variant<3, 4, 6, 32>(),  variant<4, 7, 6, 16>(),
                           variant<7, 10, 6, 16>(), variant<10, 16, 6, 8>(),
                           variant<16, 32, 3, 8>(), variant<32, 64, 1, 8>()};

}  // namespace

FusedTrainer::FusedTrainer(bool cbow, unsigned dim, unsigned window) {
  const auto* chosen = std::find_if(kVariants.begin(), kVariants.end() - 1,
                                    [&](const Variant& each) { return dim <= each.max_dim; });
  const auto& model = cbow ? chosen->cbow : chosen->skip_gram;
  kernel_ = model.kernel;
  outputs_per_step_ = chosen->outputs;
  shared_bytes_ = static_cast<unsigned>((model.stash_floats * sizeof(float)) +
                                        (max_kept_tokens(window) * sizeof(KeptToken)));
}

std::vector<unsigned> FusedTrainer::dim_classes() {
  std::vector<unsigned> dims;
  dims.reserve(kVariants.size());
  for (const Variant& each : kVariants) dims.push_back(each.max_dim);
  return dims;
}

unsigned FusedTrainer::resident_warps_per_multiprocessor() const {
  int blocks = 0;
  device::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                    &blocks, reinterpret_cast<const void*>(kernel_), kWarpSize, shared_bytes_),
                "loading a kernel");
  return blocks;
}

void FusedTrainer::launch(const TrainArguments& arguments, unsigned warps,
                          const device::Stream& stream) const {
  kernels::launch(kernel_, {warps, kWarpSize, shared_bytes_}, stream, arguments);
}

}  // namespace wordwarp::kernels
