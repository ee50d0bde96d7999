// The three products of step-inl.hpp, for inputs X, six targets Y and their gradients G:
//
//   S = X Y',   X += G Y,   Y += G' X
//
// Factors are cut to bfloat16, so that each of 16 lanes adds two products to its sum at once. The
// two are from two columns for S, from two targets for X, and from two inputs for Y.

#include "train/cpu/bf16_products.hpp"

#ifdef __x86_64__

#include <algorithm>
#include <array>

#include "base/prefetch.hpp"
#include "train/cpu/bf16_factors.hpp"

namespace wordwarp::training {
namespace {

using namespace bf16;
using Inputs = Bf16Products::Inputs;

constexpr std::size_t kOutputs = Bf16Products::kOutputs;

/// Returns the sum of each vector's lanes, in the first six floats. The last two mean nothing.
WORDWARP_BF16_INLINE __m256 sum_each(const __m512 (&six)[kOutputs]) {
  __m512 twos[kOutputs / 2];
  for (std::size_t k = 0; k < kOutputs; k += 2)
    twos[k / 2] = _mm512_unpacklo_ps(six[k], six[k + 1]) + _mm512_unpackhi_ps(six[k], six[k + 1]);
  const __m512 four =
      _mm512_shuffle_ps(twos[0], twos[1], 0x44) + _mm512_shuffle_ps(twos[0], twos[1], 0xEE);
  const __m512 rest = twos[2] + _mm512_shuffle_ps(twos[2], twos[2], 0xEE);
  const __m512 all =
      _mm512_shuffle_f32x4(four, rest, 0x88) + _mm512_shuffle_f32x4(four, rest, 0xDD);
  return _mm512_castps512_ps256(_mm512_shuffle_f32x4(all, all, 0x88) +
                                _mm512_shuffle_f32x4(all, all, 0xDD));
}

/// Cuts vectors `v` and `v + 1` of a strip of columns into one. A last vector is paired with zeros.
template <std::size_t kVectors>
WORDWARP_BF16_INLINE Factors cut_two_vectors(const float* strip, std::size_t v) {
  if (v + 1 < kVectors) return cut(strip + ((v + 1) * kLanes), strip + (v * kLanes));
  return _mm512_load_si512(strip + (v * kLanes)) & in_all_lanes(0xFFFF'0000);
}

/// Adds to the scores the products over `kVectors` vectors from `column` on. That strip of the
/// outputs fits in registers.
template <std::size_t kVectors>
WORDWARP_BF16 void score_strip(Inputs inputs, float* const* outputs, std::size_t column,
                               float* partial, float* scores) {
  Factors rows[kOutputs][(kVectors + 1) / 2];
#pragma GCC unroll 6
  for (std::size_t k = 0; k < kOutputs; ++k) {
    for (std::size_t v = 0; v < kVectors; v += 2)
      rows[k][v / 2] = cut_two_vectors<kVectors>(outputs[k] + column, v);
  }
  for (const float* input : inputs) {
    __m512 sums[kOutputs] = {};
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kVectors; v += 2) {
      const Factors factors = cut_two_vectors<kVectors>(input + column, v);
      for (std::size_t k = 0; k < kOutputs; ++k)
        sums[k] = add_products(sums[k], factors, rows[k][v / 2]);
    }
    __m256 total = sum_each(sums) * (kAfterCut * kAfterCut);
    if (column > 0) total += _mm256_load_ps(partial);
    _mm256_store_ps(partial, total);
    _mm256_storeu_ps(scores, total);
    partial += kLanes / 2;
    scores += kOutputs;
  }
}

constexpr std::array kScoreStrips{score_strip<1>, score_strip<2>, score_strip<3>, score_strip<4>,
                                  score_strip<5>, score_strip<6>, score_strip<7>, score_strip<8>};

struct Update {
  Inputs inputs;
  std::array<float*, kOutputs> outputs;
  const std::uint32_t* two_outputs;
  const std::uint32_t* two_inputs;
  const float* const* upcoming;
};

template <std::size_t kVectors>
WORDWARP_BF16_INLINE void update_input(float* input,
                                       const Factors (&outputs)[kOutputs / 2][kVectors],
                                       const std::uint32_t* gradients) {
  __m512 sums[kVectors];
  for (std::size_t v = 0; v < kVectors; ++v) sums[v] = _mm512_load_ps(input + (v * kLanes));
  for (std::size_t k = 0; k < kOutputs / 2; ++k) {
    for (std::size_t v = 0; v < kVectors; ++v)
      sums[v] = add_products(sums[v], outputs[k][v], in_all_lanes(gradients[k]));
  }
  for (std::size_t v = 0; v < kVectors; ++v) _mm512_store_ps(input + (v * kLanes), sums[v]);
}

template <std::size_t kVectors>
WORDWARP_BF16_INLINE void update_strip(const Update& update, std::size_t column) {
  Factors outputs[kOutputs / 2][kVectors];
  for (std::size_t v = 0; v < kVectors; ++v) {
    const std::size_t j = column + (v * kLanes);
    for (std::size_t k = 0; k < kOutputs; ++k) base::prefetch_to_write(update.upcoming[k] + j);
    for (std::size_t k = 0; k < kOutputs; k += 2)
      outputs[k / 2][v] = cut(update.outputs[k] + j, update.outputs[k + 1] + j);
  }
  __m512 deltas[kOutputs][kVectors] = {};
  const std::size_t count = update.inputs.size();
  std::size_t c = 0;
  do {
    // An odd last input is paired with itself, with gradients of zero.
    float* const first = update.inputs[c] + column;
    float* const second = update.inputs[std::min(c + 1, count - 1)] + column;
    for (std::size_t v = 0; v < kVectors; ++v) {
      const Factors both = cut(first + (v * kLanes), second + (v * kLanes));
      for (std::size_t k = 0; k < kOutputs; ++k) {
        deltas[k][v] =
            add_products(deltas[k][v], both, in_all_lanes(update.two_inputs[(c * kOutputs) + k]));
      }
    }
    // Each row is loaded again before it changes, because one word may occur twice in a step.
    update_input(first, outputs, update.two_outputs + (c * kOutputs / 2));
    update_input(second, outputs, update.two_outputs + ((c + 1) * kOutputs / 2));
    c += 2;
  } while (c < count);
  for (std::size_t k = 0; k < kOutputs; ++k) {
    for (std::size_t v = 0; v < kVectors; ++v) {
      float* const at = update.outputs[k] + column + (v * kLanes);
      _mm512_store_ps(at, _mm512_load_ps(at) + deltas[k][v]);
    }
  }
}

/// Packs the gradients in twos, by outputs and by inputs. It adds zeros for one input past the
/// last.
WORDWARP_BF16_INLINE void pair_up(const float* gradients, std::size_t pairs,
                                  std::uint32_t* two_outputs, std::uint32_t* two_inputs) {
  __m512 these = _mm512_load_ps(gradients) * kAfterCut;
  for (std::size_t i = 0; i < pairs + kOutputs; i += kLanes) {
    const __m512 next =
        _mm512_maskz_load_ps(i + kLanes < pairs ? 0xFFFF : 0, gradients + i + kLanes) * kAfterCut;
    const __m512 of_next_input = _mm512_castsi512_ps(
        _mm512_alignr_epi32(_mm512_castps_si512(next), _mm512_castps_si512(these), kOutputs));
    _mm256_store_epi32(two_outputs + (i / 2), reinterpret_cast<__m256i>(_mm512_cvtneps_pbh(these)));
    _mm512_store_si512(two_inputs + i, cut(these * kAfterCut, of_next_input * kAfterCut));
    these = next;
  }
}

WORDWARP_BF16 void update_rows(Inputs inputs, float* const* outputs, const float* gradients,
                               const float* const* upcoming, std::size_t stride,
                               std::uint32_t* two_outputs, std::uint32_t* two_inputs) {
  pair_up(gradients, inputs.size() * kOutputs, two_outputs, two_inputs);
  Update update{inputs, {}, two_outputs, two_inputs, upcoming};
  std::copy_n(outputs, kOutputs, update.outputs.begin());
  std::size_t column = 0;
  for (; column + kLanes < stride; column += 2 * kLanes) update_strip<2>(update, column);
  if (column < stride) update_strip<1>(update, column);
}

}  // namespace

Bf16Products::Bf16Products(std::size_t stride, std::size_t most_inputs)
    : stride_(stride),
      partial_scores_(most_inputs * kLanes / 2),
      two_outputs_(((most_inputs + 1) * kOutputs) + kLanes),
      two_inputs_(two_outputs_.size()) {}

void Bf16Products::score(Inputs inputs, float* const* outputs, float* scores) {
  for (std::size_t column = 0; column < stride_; column += kScoreStrips.size() * kLanes) {
    const std::size_t vectors = std::min(kScoreStrips.size(), (stride_ - column) / kLanes);
    kScoreStrips[vectors - 1](inputs, outputs, column, partial_scores_.data(), scores);
  }
}

void Bf16Products::update(Inputs inputs, float* const* outputs, const float* gradients,
                          const float* const* upcoming) {
  update_rows(inputs, outputs, gradients, upcoming, stride_, two_outputs_.data(),
              two_inputs_.data());
}

}  // namespace wordwarp::training

#endif
