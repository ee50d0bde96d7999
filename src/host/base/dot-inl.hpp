// Blocks of dot products between padded rows. Compiled once for each SIMD target.
#if defined(WORDWARP_BASE_DOT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WORDWARP_BASE_DOT_INL
#undef WORDWARP_BASE_DOT_INL
#else
#define WORDWARP_BASE_DOT_INL
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

#include "base/matrix.hpp"

HWY_BEFORE_NAMESPACE();
namespace wordwarp::base::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, Matrix::kLineFloats>;
using Vector = hn::Vec<Floats>;
inline constexpr std::size_t kLanes = hn::MaxLanes(Floats());

/// Left alone, GCC repeats the load in each instruction that uses the value.
HWY_INLINE Vector load_once(const float* from) {
  Vector values = hn::Load(Floats(), from);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
  asm("" : "+v"(values.raw));
#endif
  return values;
}

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Vector sums_in_blocks(const Vector* one) { return *one; }

HWY_INLINE void store_four_sums(const Vector* four, float* sums) {
  for (std::size_t i = 0; i < 4; ++i) sums[i] = hn::GetLane(four[i]);
}

#else

template <typename Tag>
HWY_INLINE void store_sum_of_blocks(Tag d, hn::Vec<Tag> blocks, float* sums) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    hn::StoreU(blocks, d, sums);
  } else {
    const hn::Half<Tag> half;
    store_sum_of_blocks(half, hn::Add(hn::LowerHalf(half, blocks), hn::UpperHalf(half, blocks)),
                        sums);
  }
}

/// In each block of four lanes, lane `i` gets the sum of that block of `four[i]`. It transposes
/// while it adds, which takes half the shuffles of four separate sums.
HWY_INLINE Vector sums_in_blocks(const Vector* four) {
  const Floats d;
  const hn::Repartition<std::uint64_t, Floats> pairs;
  const auto ab = hn::BitCast(pairs, hn::Add(hn::InterleaveLower(d, four[0], four[1]),
                                             hn::InterleaveUpper(d, four[0], four[1])));
  const auto cd = hn::BitCast(pairs, hn::Add(hn::InterleaveLower(d, four[2], four[3]),
                                             hn::InterleaveUpper(d, four[2], four[3])));
  return hn::Add(hn::BitCast(d, hn::InterleaveLower(pairs, ab, cd)),
                 hn::BitCast(d, hn::InterleaveUpper(pairs, ab, cd)));
}

HWY_INLINE void store_four_sums(const Vector* four, float* sums) {
  store_sum_of_blocks(Floats(), sums_in_blocks(four), sums);
}

#endif

/// dots[a * kRight + b] = left[a] . right[b], over `columns` rounded up to whole vectors.
/// Zeros follow, up to a multiple of four.
template <std::size_t kLeft, std::size_t kRight>
HWY_INLINE void dot_block(const float* const* left, const float* const* right, std::size_t columns,
                          float* dots) {
  constexpr std::size_t kSums = (kLeft * kRight + 3) / 4 * 4;
  const Floats d;
  Vector sums[kSums];
  for (Vector& sum : sums) sum = hn::Zero(d);
  std::size_t j = 0;
  do {
    Vector lefts[kLeft];
    for (std::size_t a = 0; a < kLeft; ++a) lefts[a] = hn::Load(d, left[a] + j);
    for (std::size_t b = 0; b < kRight; ++b) {
      const Vector row = load_once(right[b] + j);
      for (std::size_t a = 0; a < kLeft; ++a) {
        sums[(a * kRight) + b] = hn::MulAdd(lefts[a], row, sums[(a * kRight) + b]);
      }
    }
    j += kLanes;
  } while (j < columns);
  for (std::size_t i = 0; i < kSums; i += 4) store_four_sums(sums + i, dots + i);
}

}  // namespace wordwarp::base::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
