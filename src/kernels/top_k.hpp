#pragma once

#include <cstdint>

#include "device/resources.hpp"

namespace wordwarp::kernels {

/// Each query's dot products with some rows, on the device, query after query.
struct ScoredTile {
  const float* dots;
  std::uint32_t queries;
  std::uint32_t rows;
  std::uint32_t first_row;
  /// One factor for each row, by which its dot products are multiplied.
  const float* scales;
};

/// `best` holds `count` candidates (base/candidate.hpp) for each query, in no order, and starts as
/// zeros. Rows that score higher replace its worst candidates.
void keep_best(const ScoredTile& tile, std::uint64_t* best, std::uint32_t count,
               const device::Stream& stream);

}  // namespace wordwarp::kernels
