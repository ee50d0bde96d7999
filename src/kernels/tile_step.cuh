#pragma once

// Trains a tile, as train/examples/tiles.hpp describes it. For an input x and a target y whose pair
// has the weight w, which is negative if the pair is false:
//
//   g = alpha w / (1 + exp(sign(w) x . y)),   x += g y,   y += g x
//
// A warp holds the tile's inputs in registers, a lane having every 32nd column, and each target
// passes by once. One lane works out the g of each input.
//
// With subwords an input is the mean of its word's pieces, which are written back as soon as the
// tile is done. Few inputs are thus in flight for each warp, and many warps can be.
//
// A frequent target's change is damped more along the inputs' mean than across it. That mean is
// taken over the warp's last few tiles, since one tile's inputs would span the whole change.

#include <cstdint>

#include "kernels/input_rows.cuh"
#include "kernels/kept_tokens.cuh"

namespace wordwarp::kernels {

template <typename Row, unsigned kInputs>
class TileStep {
 public:
  /// The stash holds the inputs as they were loaded, and then their running sum.
  static constexpr unsigned kStashFloats = (kInputs + 1) * Row::kStashFloats;

  /// Zeroes the running sum. A warp calls this before its first tile.
  static __device__ __forceinline__ void start(float* stash) {
    Row{}.stash(stash + (kInputs * Row::kStashFloats));
  }

  /// Takes as many tokens from `first` on as share their negatives and fit. Returns where the next
  /// tile starts, and adds this lane's share to the loss.
  static __device__ __forceinline__ unsigned train(const TrainArguments& in, const KeptRun& run,
                                                   unsigned first, float alpha, float* stash,
                                                   float& loss) {
    const std::uint64_t set = noise_position(in, run.tokens[first]);
    unsigned end = min(first + kInputs, run.end_centre);
    while (noise_position(in, run.tokens[end - 1]) != set) --end;

    TileStep step(in, run, first, end, alpha, stash);
    const unsigned from = first - min(first, in.sampler.window);
    float own_weights = 0;
    loss += step.meet_all(
        in.model, min(run.count, end + in.sampler.window) - from,
        [&](unsigned number) { return run.tokens[from + number].word; },
        [&](unsigned number) {
          const float weight = step.own_weight(in, run, from + number);
          own_weights += weight;
          return weight;
        });
    const float noise_weight = -own_weights * __fdividef(static_cast<float>(in.sampler.negatives),
                                                         static_cast<float>(in.negatives_per_tile));
    const std::uint64_t draws = in.sampler.draws_at(set);
    loss += step.meet_all(
        in.model, in.negatives_per_tile,
        [&](unsigned number) {
          return in.sampler.negative(draws, number, training::WindowSampler::kNoCentre);
        },
        [&](unsigned /*number*/) { return noise_weight; });
    step.write_back(in.model, run, first, end, stash);
    return end;
  }

 private:
  static constexpr unsigned kNoInput = ~0U;
  /// Whether to load the next target during this one's step. Wide rows leave no registers for it.
  static constexpr bool kLoadsAhead = Row::kSlices <= 10;

  __device__ __forceinline__ TileStep(const TrainArguments& in, const KeptRun& run, unsigned first,
                                      unsigned end, float alpha, float* stash)
      : alpha_(alpha), input_axis_(stash + (kInputs * Row::kStashFloats) + lane_id()) {
#pragma unroll
    for (unsigned k = 0; k < kInputs; ++k) {
      inputs_[k] = {};
      if (first + k >= end) continue;
      const WordRows rows(in.model, run.tokens[first + k].word);
      inputs_[k] = mean_of_rows<Row>(in.model, rows.count, rows);
      inputs_[k].stash(stash + (k * Row::kStashFloats));
      if (static_cast<int>(lane_id()) == lane_of_sum<kInputs>(k)) own_ = first + k;
    }
    measure_inputs();
  }

  __device__ __forceinline__ void measure_inputs() {
    constexpr float kKept = 0.9F;
    Row axis;
#pragma unroll
    for (unsigned i = 0; i < Row::kSlices; ++i) {
      axis.values[i] = kKept * input_axis_[i * kWarpSize];
#pragma unroll
      for (unsigned k = 0; k < kInputs; ++k) axis.values[i] += inputs_[k].values[i];
      input_axis_[i * kWarpSize] = axis.values[i];
    }
    const float scale = __fdividef(1.0F, warp_sum(axis.dot(axis)) + 1e-20F);
#pragma unroll
    for (unsigned k = 0; k < kInputs; ++k) on_axis_[k] = scale * warp_sum(axis.dot(inputs_[k]));
  }

  /// The weight of the pair that this lane's input makes with the word at `place`.
  [[nodiscard]] __device__ __forceinline__ float own_weight(const TrainArguments& in,
                                                            const KeptRun& run,
                                                            unsigned place) const {
    if (own_ == kNoInput || own_ == place) return 0;
    const unsigned in_window = in.sampler.window + own_ - place - (own_ > place ? 1 : 0);
    if (in_window >= 2 * in.sampler.window) return 0;
    if (run.tokens[own_].sentence != run.tokens[place].sentence) return 0;
    return __ldg(&in.sampler.places[in_window].weight);
  }

  /// The lanes find the targets' rows and ceilings side by side, and then share them in turn.
  template <typename RowAt, typename OwnWeightAt>
  __device__ __forceinline__ float meet_all(const ModelView& model, unsigned count,
                                            const RowAt& row_at, const OwnWeightAt& own_weight_at) {
    float loss = 0;
#pragma unroll 1
    for (unsigned first = 0; first < count; first += kWarpSize) {
      const unsigned some = min(kWarpSize, count - first);
      const std::uint32_t own_row = row_at(first + min(lane_id(), some - 1));
      const float own_headroom = headroom(model.output_ceilings, model, own_row, alpha_);
      const auto locate = [&](unsigned number) {
        return Row::locate(model.output, model.stride,
                           __shfl_sync(kWholeWarp, own_row, static_cast<int>(number)));
      };
      Row next;
      if constexpr (kLoadsAhead) next.load(locate(0), model.dim);
#pragma unroll 1
      for (unsigned number = 0; number < some; ++number) {
        float* const located = locate(number);
        if constexpr (!kLoadsAhead) next.load(located, model.dim);
        const Row target = next;
        if constexpr (kLoadsAhead) next.load(locate(min(number + 1, some - 1)), model.dim);
        loss += meet(model, target, located, own_weight_at(first + number),
                     __shfl_sync(kWholeWarp, own_headroom, static_cast<int>(number)));
      }
    }
    return loss;
  }

  __device__ __forceinline__ float meet(const ModelView& model, const Row& target, float* located,
                                        float own_weight, float target_headroom) {
    float values[kInputs];
#pragma unroll
    for (unsigned k = 0; k < kInputs; ++k) values[k] = target.dot(inputs_[k]);
    const Logistic own =
        logistic(scattered_sums(values), own_weight < 0 ? -1.0F : 1.0F, alpha_ * fabsf(own_weight));
    const float across = fminf(1.0F, target_headroom * model.tolerance_across);
    float excess = 0;
#pragma unroll
    for (unsigned k = 0; k < kInputs; ++k) {
      values[k] = __shfl_sync(kWholeWarp, own.gradient, lane_of_sum<kInputs>(k));
      excess += values[k] * on_axis_[k];
    }
    excess *= across - fminf(1.0F, target_headroom);
#pragma unroll
    for (unsigned i = 0; i < Row::kSlices; ++i) {
      float change = 0;
#pragma unroll
      for (unsigned k = 0; k < kInputs; ++k) {
        change += values[k] * inputs_[k].values[i];
        inputs_[k].values[i] += values[k] * target.values[i];
      }
      Row::add_slice(located, model.dim, i,
                     (across * change) - (excess * input_axis_[i * kWarpSize]));
    }
    return fabsf(own_weight) * own.loss;
  }

  __device__ __forceinline__ void write_back(const ModelView& model, const KeptRun& run,
                                             unsigned first, unsigned end, const float* stash) {
#pragma unroll
    for (unsigned k = 0; k < kInputs; ++k) {
      if (first + k >= end) break;
      inputs_[k].subtract_stash(stash + (k * Row::kStashFloats));
      add_to_many_rows(model, inputs_[k], alpha_, {model, run.tokens[first + k].word});
    }
  }

  Row inputs_[kInputs];
  float alpha_;
  /// This lane's columns of the inputs' running sum s, and for each input x the ratio x.s / s.s.
  float* input_axis_;
  float on_axis_[kInputs] = {};
  /// The place of the input whose gradients and loss this lane works out.
  unsigned own_ = kNoInput;
};

}  // namespace wordwarp::kernels
