#pragma once

#include <cstddef>
#include <span>

#include "base/matrix.hpp"

namespace wordwarp::vectors {

/// One over the length; 0 for a zero vector, which is thus unlike everything.
float inverse_norm(std::span<const float> row);

double cosine(std::span<const float> a, std::span<const float> b);

/// Copies of the rows that `ids` name, each of length one.
base::Matrix unit_rows(const base::Matrix& rows, std::span<const std::size_t> ids);

/// Sets `cosines.row(q)[i]` for each of the unit rows in `queries` and `rows.row(first + i)`,
/// for as many `i` as `cosines` has columns and `rows` has rows.
void compute_cosines(const base::Matrix& queries, const base::Matrix& rows, std::size_t first,
                     base::Matrix& cosines);

}  // namespace wordwarp::vectors
