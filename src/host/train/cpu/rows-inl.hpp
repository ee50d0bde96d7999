// The mean of some rows, x = (r1 + ... + rn) / n, and the way back: ri += the change of x. SIMD
// lanes run along the columns. The file is compiled once for each SIMD target.
#if defined(WORDWARP_TRAIN_CPU_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WORDWARP_TRAIN_CPU_ROWS_INL
#undef WORDWARP_TRAIN_CPU_ROWS_INL
#else
#define WORDWARP_TRAIN_CPU_ROWS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <span>
#include <type_traits>

#include "base/dot-inl.hpp"
#include "train/cpu/row_copies.hpp"
#include "train/portable/model_rows.hpp"

HWY_BEFORE_NAMESPACE();
namespace wordwarp::training::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using base::HWY_NAMESPACE::Floats;
using base::HWY_NAMESPACE::kLanes;
using base::HWY_NAMESPACE::Vector;
using Rows = std::span<float* const>;

/// Calls `visit` with the lesser of `value` and `kMost` as a compile-time constant, at least 1.
template <std::size_t kMost, typename Visit>
HWY_INLINE void with_constant(std::size_t value, const Visit& visit) {
  if (kMost == 1 || value >= kMost) {
    visit(std::integral_constant<std::size_t, kMost>());
  } else if constexpr (kMost > 1) {
    with_constant<kMost - 1>(value, visit);
  }
}

/// Left alone, GCC addresses a row's vectors by a base and an index. On Intel's cores each such
/// instruction takes two slots.
template <typename Float>
HWY_INLINE Float* own_register(Float* address) {
  asm("" : "+r"(address));
  return address;
}

/// Lists in `room` the rows whose mean is the word.
HWY_INLINE Rows find_pieces(const WordLists& pieces, std::uint32_t word, const RowFinder& find,
                            float** room) {
  const std::span rows(pieces.of(word), pieces.size_of(word));
  std::ranges::transform(rows, room, find);
  return {room, rows.size()};
}

/// A private row that stands in for some shared ones, and what it was before training moved it.
struct StandIn {
  float* now;
  float* before;
  /// The row's length, rounded up to whole SIMD vectors.
  std::size_t columns;

  HWY_NOINLINE void become_mean_of(Rows rows) const {
    for_each_strip([&](auto vectors, std::size_t column)
                       HWY_ATTR { average<vectors>(rows, column); });
  }

  /// Each row gets the whole change.
  HWY_NOINLINE void pass_change_to(Rows rows) const {
    for_each_strip([&](auto vectors, std::size_t column)
                       HWY_ATTR { spread<vectors>(rows, column); });
  }

 private:
  /// Cuts a row into as few strips as fit the registers, since each costs a loop over the rows
  /// whose end cannot be predicted.
  template <typename Visit>
  HWY_INLINE void for_each_strip(const Visit& visit) const {
    constexpr std::size_t kMostVectors = 14;
    for (std::size_t column = 0; column < columns; column += kMostVectors * kLanes) {
      with_constant<kMostVectors>((columns - column) / kLanes,
                                  [&](auto vectors) HWY_ATTR { visit(vectors, column); });
    }
  }

  template <std::size_t kVectors>
  HWY_INLINE void average(Rows rows, std::size_t column) const {
    const Floats d;
    Vector sums[kVectors];
    for (Vector& sum : sums) sum = hn::Zero(d);
    for (const float* row : rows) {
      for (std::size_t v = 0; v < kVectors; ++v)
        sums[v] = hn::Add(sums[v], hn::Load(d, row + column + (v * kLanes)));
    }
    const Vector share = hn::Set(d, 1.0F / static_cast<float>(rows.size()));
    for (float* to : {now + column, before + column}) {
      for (std::size_t v = 0; v < kVectors; ++v)
        hn::Store(hn::Mul(sums[v], share), d, to + (v * kLanes));
    }
  }

  template <std::size_t kVectors>
  HWY_INLINE void spread(Rows rows, std::size_t column) const {
    const Floats d;
    Vector deltas[kVectors];
    for (std::size_t v = 0; v < kVectors; ++v) {
      const std::size_t j = column + (v * kLanes);
      deltas[v] = hn::Sub(hn::Load(d, now + j), hn::Load(d, before + j));
    }
    for (float* row : rows) {
      for (std::size_t v = 0; v < kVectors; ++v) {
        float* at = row + column + (v * kLanes);
        hn::Store(hn::Add(hn::Load(d, at), deltas[v]), d, at);
      }
    }
  }
};

}  // namespace wordwarp::training::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
