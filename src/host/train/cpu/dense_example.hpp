#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "base/prefetch.hpp"

namespace wordwarp::training {

/// The most inputs in a tile. They fill a whole number of SIMD vectors on every instruction set.
inline constexpr std::size_t kTileInputs = 16;
/// The most targets that they meet before any row moves. A larger tile takes several such steps.
inline constexpr std::size_t kTileTargets = 64;
/// The products take rows in groups of this many.
inline constexpr std::size_t kGroupRows = 4;

struct RowRange {
  std::size_t first;
  std::size_t end;
};

struct DenseExample {
  std::array<float*, kTileInputs> inputs;
  std::array<float*, kTileTargets> targets;
  /// For each target, its weight with each input.
  std::array<const float*, kTileTargets> weights;
  /// For each group of targets, the inputs outside which all its weights are zero.
  std::array<RowRange, kTileTargets / kGroupRows> reach;
  /// What each row's change is multiplied by.
  std::array<float, kTileInputs> input_rates;
  std::array<float, kTileTargets> target_rates;
  /// Both counts are multiples of `kGroupRows`.
  std::size_t input_count;
  std::size_t target_count;

  /// The targets from the first that meets this group of inputs to the last. It is never empty.
  [[nodiscard]] RowRange targets_met_by(std::size_t first_input) const {
    const auto meets = [&](std::size_t target) {
      const RowRange own = reach[target / kGroupRows];
      return own.first < first_input + kGroupRows && own.end > first_input;
    };
    RowRange range{0, target_count};
    while (range.end - range.first > kGroupRows && !meets(range.first)) range.first += kGroupRows;
    while (range.end - range.first > kGroupRows && !meets(range.end - 1)) range.end -= kGroupRows;
    return range;
  }
};

/// Rows to fetch into the cache. Spread over a step, prefetches do not queue up behind each other.
struct UpcomingRows {
  std::span<const float* const> rows;
  std::size_t columns = 0;
  std::size_t at_once = 0;

  [[gnu::always_inline]] void fetch_some() {
    const std::size_t count = std::min(at_once, rows.size());
    for (const float* row : rows.first(count)) base::prefetch_row_to_write(row, columns);
    rows = rows.subspan(count);
  }
};

}  // namespace wordwarp::training
