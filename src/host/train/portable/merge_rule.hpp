#pragma once

#include <cstdint>

#include "base/portable.hpp"

/// How replicas of a model, on any back end, turn their changes to a row into one.
namespace wordwarp::training {

/// Some rows of a matrix, as runs of consecutive rows. It is plain data, so that it can be passed
/// to kernels and to other ranks.
struct RowSlices {
  static constexpr unsigned kMost = 12;
  std::uint32_t firsts[kMost];
  std::uint32_t counts[kMost];

  [[nodiscard]] WORDWARP_PORTABLE std::uint32_t size() const {
    std::uint32_t rows = 0;
    for (const std::uint32_t count : counts) rows += count;
    return rows;
  }
  /// The loop has no early exit, so that a kernel can unroll it.
  [[nodiscard]] WORDWARP_PORTABLE std::uint32_t operator[](std::uint32_t index) const {
    std::uint32_t row = 0;
    std::uint32_t before = 0;
    for (unsigned i = 0; i < kMost; ++i) {
      if (index >= before) row = firsts[i] + (index - before);
      before += counts[i];
    }
    return row;
  }
};

/// A row's change travels as a record: its values, and then its squared length. The record of
/// several replicas is the sum of theirs.
inline constexpr std::uint32_t kRecordTrailer = 1;

/// What the sum of the replicas' changes to a row is multiplied by.
struct MergeRule {
  /// The greatest scale. Replicas train at a multiple of the rate, the boost, and this is 1 /
  /// boost.
  float most = 1;
  /// The least scale, 1 / replicas, which makes the sum an average.
  float least = 0;
  /// If the changes' squared lengths add up to more than this, each has gone far towards one goal.
  float small_squares = 1e30F;

  /// Small changes at right angles have each learnt something else, and add up. Equal ones have
  /// made the same correction, and are averaged. So are large ones, whose noise can hide that.
  [[nodiscard]] WORDWARP_PORTABLE float scale(float sum_of_squares, float square_of_sum) const {
    float scale = most;
    if (scale * square_of_sum > sum_of_squares) scale = sum_of_squares / square_of_sum;
    if (scale * sum_of_squares > small_squares) scale = small_squares / sum_of_squares;
    return scale > least ? scale : least;
  }
};

/// The most by which replicas multiply their rate.
inline constexpr double kMostBoost = 2;

}  // namespace wordwarp::training
