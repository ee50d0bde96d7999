#pragma once

#include <cstdint>

#include "base/portable.hpp"
#include "device/resources.hpp"

namespace wordwarp::kernels {

/// The keys on the device, row after row, so that one or two memory sectors hold a row's keys
/// however the rows are permuted.
struct KeyMatrix {
  const std::uint32_t* values;
  std::uint32_t rows;
  std::uint32_t keys;
};

inline constexpr std::uint32_t kMostKeysInGroup = 8;

/// The keys that are packed into one 64-bit number: `count` of them, from key `last` backwards.
/// Byte i of `shifts` says how far left the ith of them is shifted.
struct KeyGroup {
  std::uint64_t shifts;
  std::uint32_t last;
  std::uint32_t count;

  [[nodiscard]] WORDWARP_PORTABLE unsigned shift_of(std::uint32_t i) const {
    return (shifts >> (8 * i)) & 0xFF;
  }
};

/// Packs the group's keys of row `order[i]` into `packed[i]`.
void pack_keys(const KeyMatrix& keys, const KeyGroup& group, const std::uint32_t* order,
               std::uint64_t* packed, const device::Stream& stream);

/// One phase of the odd-even sort, on the pairs of `order` that start at even (0) or odd (1)
/// places. Sets `*swapped` if it swaps any.
void swap_neighbours(const KeyMatrix& keys, unsigned parity, std::uint32_t* order,
                     std::uint32_t* swapped, const device::Stream& stream);

}  // namespace wordwarp::kernels
