#pragma once

#include <cstdint>

#include "base/portable.hpp"

namespace wordwarp::base {

/// The `counter`th number of the SplitMix64 sequence that starts at `key`. It keeps no state, so
/// any thread on any device can work out any draw, and all of them agree.
WORDWARP_PORTABLE std::uint64_t random_bits(std::uint64_t key, std::uint64_t counter) {
  std::uint64_t bits = key + ((counter + 1) * 0x9E3779B97F4A7C15ULL);
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL;
  return bits ^ (bits >> 31);
}

/// Maps the high 32 bits to [0, bound).
WORDWARP_PORTABLE std::uint32_t below(std::uint64_t bits, std::uint32_t bound) {
  return static_cast<std::uint32_t>(((bits >> 32) * bound) >> 32);
}

/// Maps the high 24 bits to [-1, 1).
WORDWARP_PORTABLE float signed_unit(std::uint64_t bits) {
  return (static_cast<float>(static_cast<std::int32_t>(bits >> 40)) * 0x1p-23F) - 1.0F;
}

}  // namespace wordwarp::base
