// The three products of dense_step-inl.hpp, for a tile's inputs X, its targets Y and gradients G:
//
//   S = Y X',   X += G' Y,   Y += G X
//
// Factors are cut to bfloat16, so that each of 16 lanes adds two products to its sum at once. The
// two are from two columns for S, and from two rows for the updates. Rows go in groups of four.

#include "train/cpu/bf16_tiles.hpp"

#ifdef __x86_64__

#include <algorithm>
#include <array>

#include "train/cpu/bf16_factors.hpp"

namespace wordwarp::training {
namespace {

using namespace bf16;

static_assert(kTileInputs == kLanes && kGroupRows == 4);
/// A block is the four lanes in 128 bits, within which shuffles are cheap.
constexpr std::size_t kBlock = 4;

struct Shape {
  explicit Shape(std::size_t dim)
      : vectors((dim + kLanes - 1) / kLanes),
        stride(vectors * kLanes),
        halved((vectors + 1) / 2 * kLanes),
        blocks((std::min(halved, dim - (halved - kLanes)) + kBlock - 1) / kBlock) {}

  std::size_t vectors;
  std::size_t stride;
  /// A row's length once every two vectors are cut into one, and how many blocks of that hold data.
  std::size_t halved;
  std::size_t blocks;
};

/// Cuts two vectors of a group's rows from `column` on, or one and zeros. It stores them by pairs
/// of rows, and gives them by pairs of columns.
WORDWARP_BF16_INLINE void cut_group(float* const* rows, std::size_t column, std::size_t stride,
                                    std::uint32_t* two_rows, Factors (&two_columns)[kGroupRows]) {
  __m512 first[kGroupRows];
  __m512 second[kGroupRows] = {};
  for (std::size_t r = 0; r < kGroupRows; ++r) first[r] = _mm512_load_ps(rows[r] + column);
  _mm512_store_si512(two_rows + column, cut(first[0], first[1]));
  _mm512_store_si512(two_rows + stride + column, cut(first[2], first[3]));
  if (const std::size_t next = column + kLanes; next < stride) {
    for (std::size_t r = 0; r < kGroupRows; ++r) second[r] = _mm512_load_ps(rows[r] + next);
    _mm512_store_si512(two_rows + next, cut(second[0], second[1]));
    _mm512_store_si512(two_rows + stride + next, cut(second[2], second[3]));
  }
  for (std::size_t r = 0; r < kGroupRows; ++r) two_columns[r] = cut(first[r], second[r]);
}

/// Interleaves the inputs. For each block of columns, packed vector v holds that block of the
/// inputs v, v + 4, v + 8 and v + 12.
WORDWARP_BF16 void pack_inputs(const DenseExample& example, Shape shape, std::uint32_t* two_inputs,
                               std::uint32_t* packed) {
  for (std::size_t column = 0; column < shape.stride; column += 2 * kLanes) {
    Factors groups[kBlock][kGroupRows];
#pragma GCC unroll 4
    for (std::size_t g = 0; g < kBlock; ++g) {
      cut_group(&example.inputs[g * kGroupRows], column, shape.stride,
                two_inputs + (2 * g * shape.stride), groups[g]);
    }
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kGroupRows; ++v) {
      const Factors low_a = _mm512_shuffle_i32x4(groups[0][v], groups[1][v], 0x44);
      const Factors low_b = _mm512_shuffle_i32x4(groups[2][v], groups[3][v], 0x44);
      const Factors high_a = _mm512_shuffle_i32x4(groups[0][v], groups[1][v], 0xEE);
      const Factors high_b = _mm512_shuffle_i32x4(groups[2][v], groups[3][v], 0xEE);
      constexpr std::size_t kStep = kBlock * kLanes;
      std::uint32_t* const to = packed + (column / 2 * kTileInputs) + (v * kLanes);
      _mm512_store_si512(to, _mm512_shuffle_i32x4(low_a, low_b, 0x88));
      _mm512_store_si512(to + kStep, _mm512_shuffle_i32x4(low_a, low_b, 0xDD));
      _mm512_store_si512(to + (2 * kStep), _mm512_shuffle_i32x4(high_a, high_b, 0x88));
      _mm512_store_si512(to + (3 * kStep), _mm512_shuffle_i32x4(high_a, high_b, 0xDD));
    }
  }
}

WORDWARP_BF16 void cut_targets(float* const* rows, Shape shape, std::uint32_t* two_rows,
                               std::uint32_t* columns) {
  for (std::size_t column = 0; column < shape.stride; column += 2 * kLanes) {
    Factors group[kGroupRows];
    cut_group(rows, column, shape.stride, two_rows, group);
    for (std::size_t r = 0; r < kGroupRows; ++r)
      _mm512_store_si512(columns + (r * shape.halved) + (column / 2), group[r]);
  }
}

/// Lane v of each block gets the sum of that block of vector v.
WORDWARP_BF16_INLINE __m512 sums_in_blocks(const __m512 (&four)[kBlock]) {
  const __m512 a = _mm512_unpacklo_ps(four[0], four[1]) + _mm512_unpackhi_ps(four[0], four[1]);
  const __m512 b = _mm512_unpacklo_ps(four[2], four[3]) + _mm512_unpackhi_ps(four[2], four[3]);
  return _mm512_shuffle_ps(a, b, 0x44) + _mm512_shuffle_ps(a, b, 0xEE);
}

WORDWARP_BF16 void score_group(const std::uint32_t* packed, const std::uint32_t* targets,
                               Shape shape, float* scores) {
  __m512 sums[kGroupRows][kBlock] = {};
  const std::uint32_t* const end = targets + (shape.blocks * kBlock);
  do {
    Factors inputs[kBlock];
    for (std::size_t v = 0; v < kBlock; ++v) inputs[v] = _mm512_load_si512(packed + (v * kLanes));
#pragma GCC unroll 4
    for (std::size_t k = 0; k < kGroupRows; ++k) {
      const Factors target = _mm512_broadcast_i32x4(
          _mm_load_si128(reinterpret_cast<const __m128i*>(targets + (k * shape.halved))));
      for (std::size_t v = 0; v < kBlock; ++v)
        sums[k][v] = add_products(sums[k][v], inputs[v], target);
    }
    packed += kBlock * kLanes;
  } while ((targets += kBlock) < end);
#pragma GCC unroll 4
  for (std::size_t k = 0; k < kGroupRows; ++k)
    _mm512_store_ps(scores + (k * kTileInputs), sums_in_blocks(sums[k]) * (kAfterCut * kAfterCut));
}

/// The change of a group of rows: a sum over pairs of the other side's rows.
struct GroupChange {
  float* const* rows;
  const float* rates;
  const std::uint32_t* pairs;
  /// For each pair, its two gradients with each row of the group.
  const std::uint32_t* gradients;
  std::size_t count;
};

template <std::size_t kVectors, std::size_t kPairStep, std::size_t kRowStep>
WORDWARP_BF16_INLINE void move_part(GroupChange change, std::size_t stride, std::size_t column) {
  __m512 sums[kGroupRows][kVectors] = {};
  const std::uint32_t* pair = change.pairs + column;
  do {
    Factors values[kVectors];
    for (std::size_t v = 0; v < kVectors; ++v) values[v] = _mm512_load_si512(pair + (v * kLanes));
#pragma GCC unroll 4
    for (std::size_t r = 0; r < kGroupRows; ++r) {
      const Factors factors = in_all_lanes(change.gradients[r * kRowStep]);
      for (std::size_t v = 0; v < kVectors; ++v)
        sums[r][v] = add_products(sums[r][v], values[v], factors);
    }
    pair += stride;
    change.gradients += kPairStep;
  } while (--change.count > 0);
  // Each row is loaded anew, because one word may occur twice in a step.
#pragma GCC unroll 4
  for (std::size_t r = 0; r < kGroupRows; ++r) {
    const __m512 rate = _mm512_set1_ps(change.rates[r] * (kAfterCut * kAfterCut));
    float* const row = change.rows[r] + column;
    for (std::size_t v = 0; v < kVectors; ++v) {
      float* const at = row + (v * kLanes);
      _mm512_store_ps(at, _mm512_fmadd_ps(rate, sums[r][v], _mm512_load_ps(at)));
    }
  }
}

template <std::size_t kPairStep, std::size_t kRowStep>
WORDWARP_BF16 void move_group(const GroupChange& change, std::size_t stride) {
  std::size_t column = 0;
  for (; column + (4 * kLanes) <= stride; column += 4 * kLanes)
    move_part<4, kPairStep, kRowStep>(change, stride, column);
  const std::size_t left = (stride - column) / kLanes;
  if (left == 3) move_part<3, kPairStep, kRowStep>(change, stride, column);
  if (left == 2) move_part<2, kPairStep, kRowStep>(change, stride, column);
  if (left == 1) move_part<1, kPairStep, kRowStep>(change, stride, column);
}

/// GCC gives a vector type its whole alignment only in functions of its own instruction set.
struct alignas(sizeof(Factors)) PairedGradients {
  /// For each two targets, by input; and for each target, by two inputs.
  std::array<std::uint32_t, kTileTargets * kTileInputs / 2> of_two_targets;
  std::array<std::uint32_t, kTileTargets * kTileInputs / 2> of_two_inputs;
};

WORDWARP_BF16 void pair_up(const float* gradients, std::size_t targets, PairedGradients& paired) {
  const __m512i even = _mm512_set_epi32(30, 28, 26, 24, 22, 20, 18, 16, 14, 12, 10, 8, 6, 4, 2, 0);
  const __m512i odd = even | in_all_lanes(1);
  for (std::size_t at = 0; at < targets * kTileInputs; at += 2 * kLanes) {
    const __m512 first = _mm512_load_ps(gradients + at);
    const __m512 second = _mm512_load_ps(gradients + at + kLanes);
    _mm512_store_si512(&paired.of_two_targets[at / 2], cut(first, second));
    _mm512_store_si512(&paired.of_two_inputs[at / 2],
                       cut(_mm512_permutex2var_ps(first, even, second),
                           _mm512_permutex2var_ps(first, odd, second)));
  }
}

}  // namespace

Bf16Tiles::Bf16Tiles(std::size_t dim)
    : dim_(dim),
      input_columns_(kTileInputs * Shape(dim).halved),
      target_columns_(2 * kGroupRows * Shape(dim).halved),
      two_inputs_(kTileInputs / 2 * Shape(dim).stride),
      two_targets_(kTileTargets / 2 * Shape(dim).stride) {}

void Bf16Tiles::score(const DenseExample& example, float* scores, UpcomingRows& upcoming) {
  const Shape shape(dim_);
  const auto columns_of = [&](std::size_t k) {
    return target_columns_.data() + (k % (2 * kGroupRows) * shape.halved);
  };
  // A group is cut while the one before it is multiplied.
  const auto cut_ahead = [&](std::size_t k) {
    if (k == example.target_count) return;
    cut_targets(&example.targets[k], shape, &two_targets_[k / 2 * shape.stride], columns_of(k));
  };
  cut_ahead(0);
  pack_inputs(example, shape, two_inputs_.data(), input_columns_.data());
  for (std::size_t k = 0; k < example.target_count; k += kGroupRows) {
    upcoming.fetch_some();
    cut_ahead(k + kGroupRows);
    score_group(input_columns_.data(), columns_of(k), shape, scores + (k * kTileInputs));
  }
}

void Bf16Tiles::update(const DenseExample& example, const float* gradients,
                       UpcomingRows& upcoming) {
  constexpr std::size_t kInputPairs = kTileInputs / 2;
  const std::size_t stride = Shape(dim_).stride;
  PairedGradients paired;
  pair_up(gradients, example.target_count, paired);
  for (std::size_t k = 0; k < example.target_count; k += kGroupRows) {
    upcoming.fetch_some();
    const RowRange reach = example.reach[k / kGroupRows];
    const std::size_t first = reach.first / 2;
    move_group<1, kInputPairs>(
        {&example.targets[k], &example.target_rates[k], &two_inputs_[first * stride],
         &paired.of_two_inputs[(k * kInputPairs) + first], ((reach.end + 1) / 2) - first},
        stride);
  }
  for (std::size_t i = 0; i < example.input_count; i += kGroupRows) {
    const RowRange met = example.targets_met_by(i);
    const std::size_t first = met.first / 2;
    move_group<kTileInputs, 1>(
        {&example.inputs[i], &example.input_rates[i], &two_targets_[first * stride],
         &paired.of_two_targets[(first * kTileInputs) + i], (met.end / 2) - first},
        stride);
  }
}

}  // namespace wordwarp::training

#endif
