// One gradient step of the logistic loss, for every pair of an input (a row of X) and a target (a
// row of Y):
//
//   G = alpha * (labels - sigmoid(X Y')),   X += G Y,   Y += G' X
//
// One thread takes up to 16 inputs against 6 targets at a time, blocked for 16 registers. SIMD
// lanes run along the columns in the products, and along the pairs in the sigmoid. The file is
// compiled once for each SIMD target.
#if defined(WORDWARP_TRAIN_CPU_STEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WORDWARP_TRAIN_CPU_STEP_INL
#undef WORDWARP_TRAIN_CPU_STEP_INL
#else
#define WORDWARP_TRAIN_CPU_STEP_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/dot-inl.hpp"
#include "base/matrix.hpp"
#include "base/prefetch.hpp"
#include "train/cpu/logistic-inl.hpp"
#include "train/cpu/rows-inl.hpp"
#include "train/cpu/window_kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace wordwarp::training::HWY_NAMESPACE {

using base::HWY_NAMESPACE::dot_block;
using Targets = std::span<const std::uint32_t>;

/// Takes the steps of one thread, and sums their loss.
class Stepper {
 public:
  Stepper(std::size_t columns, const Workplace& place, WindowScratch& scratch)
      : find_(place.output),
        columns_(hwy::RoundUpTo(columns, kLanes)),
        gradients_(scratch.gradients.data()),
        output_bits_(scratch.output_bits.data()),
        bf16_(scratch.bf16 ? &*scratch.bf16 : nullptr),
        phase_(place.phase),
        watch_(place.watch),
        alpha_(place.alpha) {}

  /// Trains the inputs against the targets, which must come from `Windows::targets()`, since it
  /// reads ahead. With `centres`, each input's true target is the row of its centre.
  HWY_INLINE void train(Rows inputs, Targets targets, const std::uint32_t* centres = nullptr) {
    phase_->enter(Phase::kArithmetic);
    for (std::size_t done = 0; done < targets.size(); done += kOutputsAtOnce) {
      for (std::size_t first = 0; first < inputs.size(); first += kInputsAtOnce) {
        const Group group{inputs.data() + first, std::min(kInputsAtOnce, inputs.size() - first),
                          targets.data() + done, centres == nullptr ? nullptr : centres + first};
        with_constant<kOutputsAtOnce>(targets.size() - done,
                                      [&](auto rows) HWY_ATTR { step<rows>(group); });
      }
    }
    predictions_ += inputs.size();
    if (watch_ == nullptr) return;
    for (const std::uint32_t target : targets) watch_->write(output_row(target));
  }

  [[nodiscard]] Loss loss() const { return {loss_.total(), predictions_}; }

 private:
  struct Group {
    float* const* inputs;
    std::size_t input_count;
    const std::uint32_t* targets;
    const std::uint32_t* centres;
  };

  /// A pair is true if its bit is among the `truths`.
  struct Labels {
    const std::int32_t* bits;
    std::int32_t truths;
  };

  [[nodiscard]] HWY_INLINE float* output_row(std::uint32_t target) const {
    return find_(row_of(target));
  }

  template <std::size_t kOutputs>
  [[nodiscard]] HWY_INLINE Labels labels_of(const Group& group) const {
    if (group.centres == nullptr) {
      std::uint32_t truths = 0;
      for (std::size_t k = 0; k < kOutputs; ++k) truths |= (group.targets[k] / kTrueTarget) << k;
      return {output_bits_ + (kOutputs * WindowScratch::kPairs), static_cast<std::int32_t>(truths)};
    }
    for (std::size_t c = 0; c < group.input_count; ++c) {
      for (std::size_t k = 0; k < kOutputs; ++k)
        output_bits_[(c * kOutputs) + k] = group.targets[k] == group.centres[c] ? 1 : 0;
    }
    return {output_bits_, 1};
  }

  template <std::size_t kOutputs>
  HWY_NOINLINE void step(const Group& group) {
    float* outputs[kOutputs];
    const float* upcoming[kOutputs];
    for (std::size_t k = 0; k < kOutputs; ++k) {
      outputs[k] = output_row(group.targets[k]);
      upcoming[k] = output_row(group.targets[k + Windows::kTargetsAhead]);
    }
    const Labels labels = labels_of<kOutputs>(group);
    const std::size_t count = group.input_count;
    if constexpr (HWY_TARGET == HWY_AVX3 && kOutputs == Bf16Products::kOutputs) {
      if (bf16_ != nullptr && count > 1) {
        bf16_->score({group.inputs, count}, outputs, gradients_);
        scores_to_gradients(count * kOutputs, labels);
        bf16_->update({group.inputs, count}, outputs, gradients_, upcoming);
        return;
      }
    }
    std::size_t c = 0;
    for (; c + 2 <= count; c += 2) {
      dot_block<2, kOutputs>(group.inputs + c, outputs, columns_, gradients_ + (c * kOutputs));
    }
    if (c < count) {
      dot_block<1, kOutputs>(group.inputs + c, outputs, columns_, gradients_ + (c * kOutputs));
    }
    scores_to_gradients(count * kOutputs, labels);
    if (count == 1) {
      update_one<kOutputs>(group.inputs[0], outputs, upcoming);
    } else {
      update_many<kOutputs>(group.inputs, count, outputs, upcoming);
    }
  }

  HWY_INLINE void scores_to_gradients(std::size_t pairs, const Labels& labels) {
    const Floats d;
    const Vector one = hn::Set(d, 1);
    const Vector alpha = hn::Set(d, alpha_);
    float* gradients = gradients_;
    LogSum loss = loss_;
    for (std::size_t i = 0; i < pairs; i += kLanes) {
      const auto is_false =
          hn::Eq(hn::And(hn::Load(Integers(), labels.bits + i), hn::Set(Integers(), labels.truths)),
                 hn::Zero(Integers()));
      const Vector sign = hn::IfThenElse(hn::RebindMask(d, is_false), hn::Neg(one), one);
      const Vector e = hn::IfThenElseZero(hn::FirstN(d, pairs - i),
                                          odds_against(hn::Mul(hn::Load(d, gradients + i), sign)));
      const Vector denominator = hn::Add(one, e);
      hn::Store(hn::Div(hn::Mul(e, hn::Mul(sign, alpha)), denominator), d, gradients + i);
      loss.add_log_of(denominator);
    }
    loss_ = loss;
  }

  /// Spread over a step, prefetches do not queue up behind each other.
  template <std::size_t kOutputs>
  static HWY_INLINE void prefetch_line(const float* const* rows, std::size_t column) {
    if (column % base::Matrix::kLineFloats != 0) return;
    for (std::size_t k = 0; k < kOutputs; ++k) base::prefetch_to_write(rows[k] + column);
  }

  template <std::size_t kOutputs>
  HWY_INLINE void update_many(float* const* inputs, std::size_t count, float* const* outputs,
                              const float* const* upcoming) const {
    const Floats d;
    const float* const gradients = gradients_;
    for (std::size_t j = 0, columns = columns_; j < columns; j += kLanes) {
      prefetch_line<kOutputs>(upcoming, j);
      Vector rows[kOutputs];
      Vector deltas[kOutputs];
      for (std::size_t k = 0; k < kOutputs; ++k) {
        rows[k] = hn::Load(d, outputs[k] + j);
        deltas[k] = hn::Zero(d);
      }
      for (std::size_t c = 0; c < count; ++c) {
        const Vector before = hn::Load(d, inputs[c] + j);
        // Two short chains of dependent sums keep more multipliers busy than one long one.
        Vector after[2] = {before, hn::Zero(d)};
        for (std::size_t k = 0; k < kOutputs; ++k) {
          const Vector gradient = hn::Set(d, gradients[(c * kOutputs) + k]);
          deltas[k] = hn::MulAdd(gradient, before, deltas[k]);
          after[k % 2] =
              k == 1 ? hn::Mul(gradient, rows[k]) : hn::MulAdd(gradient, rows[k], after[k % 2]);
        }
        hn::Store(hn::Add(after[0], after[1]), d, inputs[c] + j);
      }
      // Loaded again, because a word may be drawn twice.
      for (std::size_t k = 0; k < kOutputs; ++k) {
        hn::Store(hn::Add(hn::Load(d, outputs[k] + j), deltas[k]), d, outputs[k] + j);
      }
    }
  }

  template <std::size_t kOutputs>
  HWY_INLINE void update_one(float* input, float* const* outputs,
                             const float* const* upcoming) const {
    const Floats d;
    Vector gradients[kOutputs];
    for (std::size_t k = 0; k < kOutputs; ++k) gradients[k] = hn::Set(d, gradients_[k]);
    for (std::size_t j = 0, columns = columns_; j < columns; j += kLanes) {
      prefetch_line<kOutputs>(upcoming, j);
      const Vector before = hn::Load(d, input + j);
      Vector after = before;
      for (std::size_t k = 0; k < kOutputs; ++k) {
        after = hn::MulAdd(gradients[k], hn::Load(d, outputs[k] + j), after);
      }
      hn::Store(after, d, input + j);
      for (std::size_t k = 0; k < kOutputs; ++k) {
        hn::Store(hn::MulAdd(gradients[k], before, hn::Load(d, outputs[k] + j)), d, outputs[k] + j);
      }
    }
  }

  LogSum loss_;
  std::uint64_t predictions_ = 0;
  RowFinder find_;
  std::size_t columns_;
  float* gradients_;
  std::int32_t* output_bits_;
  Bf16Products* bf16_;
  PhaseMarker* phase_;
  WorkerWatch* watch_;
  float alpha_;
};

}  // namespace wordwarp::training::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
