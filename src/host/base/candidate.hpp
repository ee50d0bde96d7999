#pragma once

#include <cstdint>
#include <cstring>

#include "base/portable.hpp"

/// Packs a row's number and score into one integer, which is greater for a higher score, or for an
/// earlier row at the same score. 0 is below every candidate.
namespace wordwarp::base {

WORDWARP_PORTABLE std::uint64_t make_candidate(float score, std::uint32_t row) {
  score += 0.0F;  // Makes -0 equal to 0.
  std::uint32_t bits = 0;
  memcpy(&bits, &score, sizeof bits);
  bits ^= (bits >> 31) != 0 ? ~0U : 1U << 31;
  return (std::uint64_t{bits} << 32) | ~row;
}

inline std::uint32_t row_of_candidate(std::uint64_t candidate) {
  return ~static_cast<std::uint32_t>(candidate);
}

inline float score_of_candidate(std::uint64_t candidate) {
  auto bits = static_cast<std::uint32_t>(candidate >> 32);
  bits ^= (bits >> 31) != 0 ? 1U << 31 : ~0U;
  float score = 0;
  memcpy(&score, &bits, sizeof score);
  return score;
}

}  // namespace wordwarp::base
