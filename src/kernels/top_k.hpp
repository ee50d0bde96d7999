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
  /// What the tile's dot products are multiplied by, row by row.
  const float* scales;
};

/// `best` holds `count` candidates (base/candidate.hpp) for each query, in no order, and starts as
/// zeros. The tile's better ones replace the worst.
void keep_best(const ScoredTile& tile, std::uint64_t* best, std::uint32_t count,
               const device::Stream& stream);

}  // namespace wordwarp::kernels
