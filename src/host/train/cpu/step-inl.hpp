// One gradient step of the logistic loss, for every pair of some input rows and some output rows.
// It is three small matrix products, blocked for 16 registers. Compiled once for each SIMD target.
#if defined(WORDWARP_TRAIN_CPU_STEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WORDWARP_TRAIN_CPU_STEP_INL
#undef WORDWARP_TRAIN_CPU_STEP_INL
#else
#define WORDWARP_TRAIN_CPU_STEP_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <type_traits>

#include "base/dot-inl.hpp"
#include "base/matrix.hpp"
#include "train/cpu/kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace wordwarp::training::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using base::HWY_NAMESPACE::dot_block;
using base::HWY_NAMESPACE::Floats;
using base::HWY_NAMESPACE::kLanes;
using base::HWY_NAMESPACE::Vector;
using Integers = hn::RebindToSigned<Floats>;

/// Takes the line from other cores now. After a plain prefetch the store would have to, and between
/// cores with no cache in common that is a second wait as long as one for memory.
HWY_INLINE void prefetch_to_write(const float* line) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  asm volatile("prefetchw %0" : : "m"(*line));  // GCC emits it only for newer targets.
#else
  __builtin_prefetch(line, 1);
#endif
}

/// Calls `visit` with the lesser of `value` and `kMost` as a compile-time constant, at least 1.
template <std::size_t kMost, typename Visit>
HWY_INLINE void with_constant(std::size_t value, const Visit& visit) {
  if (kMost == 1 || value >= kMost) {
    visit(std::integral_constant<std::size_t, kMost>());
  } else if constexpr (kMost > 1) {
    with_constant<kMost - 1>(value, visit);
  }
}

/// Sums logarithms with none taken: it keeps a running product, whose exponent it moves to an
/// integer after each factor.
class LogSum {
 public:
  LogSum() : mantissas_(hn::Set(Floats(), 1)), exponents_(hn::Zero(Integers())) {}

  HWY_INLINE void add_log_of(Vector factors) {
    const auto bits = hn::BitCast(Integers(), hn::Mul(mantissas_, factors));
    const auto exponents = hn::Sub(hn::ShiftRight<23>(bits), hn::Set(Integers(), 127));
    exponents_ = hn::Add(exponents_, exponents);
    mantissas_ = hn::BitCast(Floats(), hn::Sub(bits, hn::ShiftLeft<23>(exponents)));
  }

  [[nodiscard]] double total() const {
    HWY_ALIGN float mantissas[kLanes];
    HWY_ALIGN std::int32_t exponents[kLanes];
    hn::Store(mantissas_, Floats(), mantissas);
    hn::Store(exponents_, Integers(), exponents);
    double sum = 0;
    for (std::size_t i = 0; i < kLanes; ++i) {
      sum += std::log(mantissas[i]) + (exponents[i] * std::numbers::ln2);
    }
    return sum;
  }

 private:
  Vector mantissas_;
  hn::Vec<Integers> exponents_;
};

/// 2^x to four parts in a million, for x within 30 of 0.
HWY_INLINE Vector exp2(Vector x) {
  const Floats d;
  // Adding this leaves the nearest integer in the low bits.
  const Vector rounder = hn::Set(d, 0x1.8p23F);
  const Vector rounded = hn::Add(x, rounder);
  const auto whole = hn::BitCast(Integers(), rounded);
  const Vector f = hn::Sub(x, hn::Sub(rounded, rounder));
  const Vector f2 = hn::Mul(f, f);
  const Vector low = hn::MulAdd(f, hn::Set(d, 0.69312181F), hn::Set(d, 0.99999926F));
  const Vector high = hn::MulAdd(f, hn::Set(d, 0.05591786F), hn::Set(d, 0.24024745F));
  const Vector power = hn::MulAdd(hn::MulAdd(f2, hn::Set(d, 0.00957010F), high), f2, low);
  return hn::BitCast(d, hn::Add(hn::BitCast(Integers(), power), hn::ShiftLeft<23>(whole)));
}

/// One thread's means of taking steps.
class Stepper {
 public:
  Stepper(Weights& weights, KernelScratch& scratch, float alpha)
      : outputs_{weights.output.padded().data(), scratch.hot_rows.copies()},
        hot_words_(scratch.hot_rows.count()),
        stride_(weights.output.stride()),
        columns_(hwy::RoundUpTo(weights.output.columns(), kLanes)),
        gradients_(scratch.gradients.data()),
        signs_(scratch.signs.data()),
        alpha_(alpha) {}

  /// Trains the inputs to predict `outputs[0]` and none of the others, `kOutputsPerStep` at a
  /// time. `upcoming` names as many rows, which a later call will need.
  HWY_INLINE void train(float* const* inputs, std::size_t input_count, const std::uint32_t* outputs,
                        std::size_t output_count, const std::uint32_t* upcoming) {
    for (std::size_t done = 0; done < output_count; done += kOutputsPerStep) {
      const Group group{inputs, input_count, outputs + done, upcoming + done, done == 0};
      with_constant<kOutputsPerStep>(output_count - done,
                                     [&](auto rows) HWY_ATTR { step<rows>(group); });
    }
  }

  [[nodiscard]] double loss() const { return loss_.total(); }

 private:
  struct Group {
    float* const* inputs;
    std::size_t input_count;
    const std::uint32_t* outputs;
    const std::uint32_t* upcoming;
    bool holds_true_word;
  };

  [[nodiscard]] HWY_INLINE float* output_row(std::uint32_t word) const {
    return outputs_[word < hot_words_ ? 1 : 0] + (word * stride_);
  }

  template <std::size_t kOutputs>
  HWY_NOINLINE void step(const Group& group) {
    float* outputs[kOutputs];
    const float* upcoming[kOutputs];
    for (std::size_t k = 0; k < kOutputs; ++k) {
      outputs[k] = output_row(group.outputs[k]);
      upcoming[k] = output_row(group.upcoming[k]);
    }
    const std::size_t count = group.input_count;
    std::size_t c = 0;
    for (; c + 2 <= count; c += 2) {
      dot_block<2, kOutputs>(group.inputs + c, outputs, columns_, gradients_ + (c * kOutputs));
    }
    if (c < count) {
      dot_block<1, kOutputs>(group.inputs + c, outputs, columns_, gradients_ + (c * kOutputs));
    }
    scores_to_gradients(count * kOutputs, signs_ + (group.holds_true_word ? 0 : kMaxPairs));
    if (count == 1) {
      update_one<kOutputs>(group.inputs[0], outputs, upcoming);
    } else {
      update_many<kOutputs>(group.inputs, count, outputs, upcoming);
    }
  }

  /// With e = exp(-sign * score), a pair's loss is log(1 + e) and its gradient sign * e / (1 + e).
  HWY_INLINE void scores_to_gradients(std::size_t pairs, const float* signs) {
    const Floats d;
    const Vector one = hn::Set(d, 1);
    const Vector limit = hn::Set(d, 30);
    const Vector alpha = hn::Set(d, alpha_);
    float* gradients = gradients_;
    LogSum loss = loss_;
    for (std::size_t i = 0; i < pairs; i += kLanes) {
      const Vector sign = hn::Load(d, signs + i);
      const Vector power = hn::Mul(hn::Load(d, gradients + i),
                                   hn::Mul(sign, hn::Set(d, -std::numbers::log2e_v<float>)));
      const Vector e = hn::IfThenElseZero(hn::FirstN(d, pairs - i),
                                          exp2(hn::Min(hn::Max(power, hn::Neg(limit)), limit)));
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
    for (std::size_t k = 0; k < kOutputs; ++k) prefetch_to_write(rows[k] + column);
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
  float* outputs_[2];  ///< The shared rows, and this thread's copies.
  std::uint32_t hot_words_;
  std::size_t stride_;
  std::size_t columns_;
  float* gradients_;
  const float* signs_;
  float alpha_;
};

}  // namespace wordwarp::training::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
