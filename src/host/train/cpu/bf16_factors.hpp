#pragma once

// Written in intrinsics, because Highway 1.0 has no target with these instructions.

// GCC 12 takes the intrinsics' deliberately undefined operands for mistakes.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#include <immintrin.h>
#pragma GCC diagnostic pop

#include <cstddef>
#include <cstdint>

#define WORDWARP_BF16 [[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,avx512bf16")]]
#define WORDWARP_BF16_INLINE WORDWARP_BF16 [[gnu::always_inline]] inline

namespace wordwarp::training::bf16 {

/// Each 32-bit lane holds two bfloat16 factors.
using Factors = __m512i;

inline constexpr std::size_t kLanes = 16;
/// Cutting off a float's low 16 bits is cheaper than rounding. This factor makes up for what that
/// loses on average.
inline constexpr float kAfterCut = 1.0028F;

WORDWARP_BF16_INLINE Factors cut(__m512 low, __m512 high) {
  const __m512i upper_to_lower = _mm512_set4_epi32(0x0F0E, 0x0B0A, 0x0706, 0x0302);
  return _mm512_mask_shuffle_epi8(_mm512_castps_si512(high), 0x3333'3333'3333'3333,
                                  _mm512_castps_si512(low), upper_to_lower);
}

WORDWARP_BF16_INLINE Factors cut(const float* low, const float* high) {
  return cut(_mm512_load_ps(low), _mm512_load_ps(high));
}

WORDWARP_BF16_INLINE Factors in_all_lanes(std::uint32_t two) {
  return _mm512_set1_epi32(static_cast<int>(two));
}

WORDWARP_BF16_INLINE __m512 add_products(__m512 sums, Factors a, Factors b) {
  return _mm512_dpbf16_ps(sums, reinterpret_cast<__m512bh>(a), reinterpret_cast<__m512bh>(b));
}

}  // namespace wordwarp::training::bf16
