#pragma once

// Trains one window. The models differ in the input x that they make of the context's rows c(i):
//
//   skipgram, structured:  x = c(i), for each i in turn
//   cbow:                  x = the mean of the c(i), each of which gets x's whole change
//   cwindow:               x = the c(i) side by side
//
// For each target y, g = alpha * (label - sigmoid(x . y)), x += g y and y += g x. In `structured`,
// y is the target's block for the place of c(i). A warp trains the window, and a lane takes every
// 32nd column.

#include <cstdint>

#include "kernels/input_rows.cuh"
#include "kernels/kept_tokens.cuh"
#include "kernels/output_group.cuh"

/// Each model's `train` adds this lane's share to the loss, and returns the number of predictions.
namespace wordwarp::kernels {

/// A window of a `KeptRun`. It reads shared memory anew on each call, which leaves the registers to
/// the rows. `kPlain` is `FusedKind::is_plain`.
template <bool kPlain>
struct KeptWindow {
  const KeptToken* centre;
  float alpha;

  [[nodiscard]] __device__ __forceinline__ unsigned context_size() const {
    return centre->before + centre->after;
  }

  /// The input row of a context word, counted from the left.
  __device__ __forceinline__ std::uint32_t operator()(unsigned ordinal) const {
    return row_at_offset(static_cast<int>(ordinal) - centre->before);
  }
  /// The same, counted from the first word after the centre.
  [[nodiscard]] __device__ __forceinline__ std::uint32_t row_at_offset(int offset) const {
    return centre[offset < 0 ? offset : offset + 1].row;
  }

  [[nodiscard]] __device__ __forceinline__ unsigned place_of(const TrainArguments& in,
                                                             unsigned ordinal) const {
    return in.sampler.window - centre->before + ordinal;
  }

  [[nodiscard]] __device__ __forceinline__ unsigned target_count(const TrainArguments& in) const {
    return kPlain ? in.sampler.negatives + 1 : in.model.rows.target_count(in.sampler, centre->word);
  }

  [[nodiscard]] __device__ __forceinline__ std::uint32_t target(const TrainArguments& in,
                                                                unsigned number,
                                                                unsigned first_draw = 0) const {
    const std::uint64_t draws = in.sampler.draws_at(noise_position(in, *centre));
    const std::uint32_t avoided =
        in.shared_noise_bits == 0 ? centre->word : training::WindowSampler::kNoCentre;
    if constexpr (kPlain) {
      return number == 0 ? centre->word | training::kTrueTarget
                         : in.sampler.negative(draws, number - 1, avoided);
    } else {
      return in.model.rows.target(in.sampler, centre->word, avoided, draws, first_draw, number);
    }
  }
};

/// Each context word predicts the centre.
template <typename Row, unsigned kOutputs>
struct SkipGram {
  using Group = OutputGroup<Row, kOutputs>;
  static constexpr bool kPlain = true;
  static constexpr unsigned kStashFloats = Group::kStashFloats;

  static __device__ __forceinline__ unsigned train(const TrainArguments& in,
                                                   const KeptWindow<true>& window, float* stash,
                                                   float& loss) {
    const auto target_at = [&](unsigned number) { return window.target(in, number); };
    Group::for_each(
        in.model, window.target_count(in), target_at, window.alpha, stash, [&](Group& group) {
#pragma unroll 1
          for (int offset = -window.centre->before; offset < window.centre->after; ++offset) {
            loss += group.meet_row(in.model, window.row_at_offset(offset), window.alpha);
          }
        });
    return window.context_size();
  }

  /// The general case: the context words share one list of targets, or each has its own.
  static __device__ __forceinline__ unsigned train(const TrainArguments& in,
                                                   const KeptWindow<false>& window, float* stash,
                                                   float& loss) {
    const unsigned together = in.targets_by_pair ? 1 : window.context_size();
#pragma unroll 1
    for (unsigned first = 0; first < window.context_size(); first += together) {
      const auto target_at = [&](unsigned number) {
        return window.target(in, number, in.fresh_negatives ? first * in.sampler.negatives : 0) +
               in.sampler.places[window.place_of(in, first)].block;
      };
      Group::for_each(in.model, window.target_count(in), target_at, window.alpha, stash,
                      [&](Group& group) {
#pragma unroll 1
                        for (unsigned c = first; c < first + together; ++c)
                          loss += group.meet_row(in.model, window(c), window.alpha);
                      });
    }
    return window.context_size();
  }
};

/// The context's mean predicts the centre, and each context word gets the whole gradient.
template <typename Row, unsigned kOutputs>
struct Cbow {
  using Group = OutputGroup<Row, kOutputs>;
  static constexpr bool kPlain = true;
  static constexpr unsigned kStashFloats = Group::kStashFloats + Row::kStashFloats;

  template <typename Window>
  static __device__ __forceinline__ unsigned train(const TrainArguments& in, const Window& window,
                                                   float* stash, float& loss) {
    Row mean = mean_of_rows<Row>(in.model, window.context_size(), window);
    mean.stash(stash + Group::kStashFloats);
    const auto target_at = [&](unsigned number) { return window.target(in, number); };
    Group::for_each(
        in.model, window.target_count(in), target_at, window.alpha, stash, [&](Group& group) {
          loss += group.meet(mean, window.alpha,
                             [&](unsigned slice, float change) { mean.values[slice] += change; });
        });
    mean.subtract_stash(stash + Group::kStashFloats);
    add_to_rows(in.model, mean, window.alpha, window.context_size(), window);
    return 1;
  }
};

/// The context's rows, side by side, predict the centre. Such rows are too wide for registers, so
/// they are read once for the scores and again for the updates.
struct Cwindow {
  static constexpr unsigned kOutputs = 6;

  static __device__ __forceinline__ unsigned train(const TrainArguments& in,
                                                   const KeptWindow<false>& window, float& loss) {
    const ModelView& model = in.model;
    const std::uint64_t wide_stride = std::uint64_t{2} * in.sampler.window * model.stride;
#pragma unroll 1
    for (unsigned first = 0; first < window.target_count(in); first += kOutputs) {
      const LaneTargets<kOutputs> targets(first, window.target_count(in), [&](unsigned number) {
        return window.target(in, number);
      });
      const float own_damping = targets.own_damping(model, window.alpha);
      float* outputs[kOutputs];
      float scales[kOutputs];
      float values[kOutputs];
#pragma unroll
      for (unsigned k = 0; k < kOutputs; ++k) {
        outputs[k] = model.output + (targets.row(k) * wide_stride);
        scales[k] = targets.share(own_damping, k);
        values[k] = 0;
      }
      for_each_column(in, window, [&](const float* input, unsigned at, float /*scale*/) {
        const float value = __ldcg(input);
#pragma unroll
        for (unsigned k = 0; k < kOutputs; ++k) values[k] += value * __ldcg(outputs[k] + at);
      });
      loss += targets.scores_to_gradients(values, window.alpha);
      for_each_column(in, window, [&](float* input, unsigned at, float scale) {
        const float value = __ldcg(input);
        float change = 0;
#pragma unroll
        for (unsigned k = 0; k < kOutputs; ++k) change += values[k] * __ldcg(outputs[k] + at);
        atomicAdd(input, scale * change);
#pragma unroll
        for (unsigned k = 0; k < kOutputs; ++k) {
          if (scales[k] != 0) atomicAdd(outputs[k] + at, scales[k] * values[k] * value);
        }
      });
    }
    return 1;
  }

 private:
  /// Visits this lane's inputs, each with its column in a wide row and its damping.
  template <typename Visit>
  static __device__ __forceinline__ void for_each_column(const TrainArguments& in,
                                                         const KeptWindow<false>& window,
                                                         const Visit& visit) {
    const ModelView& model = in.model;
#pragma unroll 1
    for (unsigned c = 0; c < window.context_size(); ++c) {
      float* input = model.input + (static_cast<std::uint64_t>(window(c)) * model.stride);
      const float scale = damping(model.input_ceilings, model, window(c), window.alpha);
#pragma unroll 2
      for (unsigned j = lane_id(); j < model.dim; j += kWarpSize)
        visit(input + j, (window.place_of(in, c) * model.stride) + j, scale);
    }
  }
};

/// Trains whichever model `TrainArguments::join` names.
template <typename Row, unsigned kOutputs>
struct AnyModel {
  static constexpr bool kPlain = false;
  static constexpr unsigned kStashFloats = Cbow<Row, kOutputs>::kStashFloats;

  static __device__ __forceinline__ unsigned train(const TrainArguments& in,
                                                   const KeptWindow<false>& window, float* stash,
                                                   float& loss) {
    if (in.join == training::Join::kSideBySide) return Cwindow::train(in, window, loss);
    if (in.join == training::Join::kMean)
      return Cbow<Row, kOutputs>::train(in, window, stash, loss);
    return SkipGram<Row, kOutputs>::train(in, window, stash, loss);
  }
};

}  // namespace wordwarp::kernels
