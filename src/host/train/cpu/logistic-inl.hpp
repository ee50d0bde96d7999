// The functions of the logistic loss, on vectors. Compiled once for each SIMD target.
#if defined(WORDWARP_TRAIN_CPU_LOGISTIC_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WORDWARP_TRAIN_CPU_LOGISTIC_INL
#undef WORDWARP_TRAIN_CPU_LOGISTIC_INL
#else
#define WORDWARP_TRAIN_CPU_LOGISTIC_INL
#endif

#include <hwy/highway.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include "train/cpu/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wordwarp::training::HWY_NAMESPACE {

using Integers = hn::RebindToSigned<Floats>;

/// Sums logarithms without taking one for each term. It keeps a running product, and moves its
/// exponent to an integer after each factor.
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

/// The logarithm to base 2, within 0.0001, for x of 1 or more.
HWY_INLINE Vector log2(Vector x) {
  const Floats d;
  const auto bits = hn::BitCast(Integers(), x);
  const auto whole = hn::Sub(hn::ShiftRight<23>(bits), hn::Set(Integers(), 127));
  const Vector f = hn::Sub(hn::BitCast(d, hn::Sub(bits, hn::ShiftLeft<23>(whole))), hn::Set(d, 1));
  Vector sum = hn::MulAdd(f, hn::Set(d, -0.08476399F), hn::Set(d, 0.32558799F));
  sum = hn::MulAdd(f, sum, hn::Set(d, -0.6799403F));
  sum = hn::MulAdd(f, sum, hn::Set(d, 1.43901418F));
  return hn::MulAdd(f, sum, hn::ConvertTo(d, whole));
}

/// exp(-margin), where a pair's margin is its score if it is true and minus that if it is false.
/// With this e, the pair's loss is log(1 + e), and the size of its gradient is e / (1 + e).
HWY_INLINE Vector odds_against(Vector margin) {
  const Floats d;
  const Vector power = hn::Mul(margin, hn::Set(d, -std::numbers::log2e_v<float>));
  return exp2(hn::Min(hn::Max(power, hn::Set(d, -30)), hn::Set(d, 30)));
}

}  // namespace wordwarp::training::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
