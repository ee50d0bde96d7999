#pragma once

#include "kernels/corpus/slab.hpp"
#include "kernels/integers.cuh"
#include "kernels/launch.cuh"

namespace wordwarp::kernels {

__device__ __forceinline__ std::uint32_t value_at(const Slab& slab, const Values& values,
                                                  std::uint32_t place) {
  std::uint32_t value = values.planes == 0 ? __ldg(slab.forms + place) : 0;
  for (std::uint32_t i = 0; i < values.planes; ++i)
    value |= std::uint32_t{__ldg(slab.planes[values.first_plane + i] + place)} << (8 * i);
  return min(value, values.last);
}

__device__ __forceinline__ std::uint32_t word_at(const Slab& slab, const Words& words,
                                                 std::uint32_t place) {
  return __ldg(words.word_of_value + value_at(slab, words.values, place));
}

__device__ __forceinline__ bool has_bit(const std::uint32_t* bits, std::uint32_t number) {
  return ((__ldg(bits + (number / 32)) >> (number % 32)) & 1U) != 0;
}

/// Places from `begin` up to `end`.
struct Scope {
  std::uint32_t begin;
  std::uint32_t end;
  std::uint32_t document;

  [[nodiscard]] __device__ __forceinline__ bool holds(std::uint32_t place) const {
    return place - begin < end - begin;  // A place before the slab has wrapped to a large number.
  }
};

/// Turns a position in the corpus into a place, clamped to the slab.
__device__ __forceinline__ std::uint32_t place_of(const Slab& slab, std::uint64_t position) {
  return static_cast<std::uint32_t>(
      min(position - min(position, slab.origin), std::uint64_t{slab.size}));
}

/// The stretch that holds a place, as far as the slab has it. It is empty if there is none.
__device__ __forceinline__ Scope scope_at(const Slab& slab, const Stretches& stretches,
                                          std::uint32_t place) {
  if (stretches.count == 0) return {};
  const std::uint64_t position = slab.origin + place;
  const auto begin_of = [&](std::uint64_t number) {
    return stretches.first_begin + (number * stretches.stride);
  };
  std::uint32_t number = 0;
  for (std::uint32_t count = stretches.count; count > 1; count -= count / 2) {
    if (__ldg(begin_of(number + (count / 2))) <= position) number += count / 2;
  }
  const std::uint64_t* found = begin_of(number);
  if (position < found[0] || position >= found[1]) return {};
  return {place_of(slab, found[0]), place_of(slab, found[1]),
          stretches.stride == 3 ? static_cast<std::uint32_t>(found[-1]) : number};
}

/// These two give the places that a span covers before and after a hit, within `room`.
__device__ __forceinline__ Scope span_before(const Span& span, std::uint32_t start,
                                             const Scope& room) {
  const auto back = [&](std::int32_t count) {
    return start - min(static_cast<std::uint32_t>(max(count, 0)), start - room.begin);
  };
  return {back(-span.first), back(-span.last - 1), room.document};
}

__device__ __forceinline__ Scope span_after(const Span& span, std::uint32_t end,
                                            const Scope& room) {
  const auto ahead = [&](std::int32_t count) {
    return min(end + static_cast<std::uint32_t>(max(count, 0)), room.end);
  };
  return {ahead(span.first - 1), ahead(span.last), room.document};
}

}  // namespace wordwarp::kernels
