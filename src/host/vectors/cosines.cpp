#include "vectors/cosines.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vectors/cosines.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/dot-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wordwarp::vectors::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using base::HWY_NAMESPACE::dot_block;
using base::HWY_NAMESPACE::Floats;
using base::HWY_NAMESPACE::kLanes;
using base::HWY_NAMESPACE::Vector;

/// A block of the product fills the registers, of which AVX-512 has 32 and the others 16.
constexpr std::size_t kBlockQueries = 6;
constexpr std::size_t kBlockVectors = kLanes == 16 ? 4 : 2;
constexpr std::size_t kPanelRows = kBlockVectors * kLanes;

HWY_INLINE float scale_of(std::span<const float> row) {
  const float* values = row.data();
  float squares[4];
  dot_block<1, 1>(&values, &values, row.size(), squares);
  return squares[0] > 1e-30F && squares[0] < 1e30F ? 1 / std::sqrt(squares[0]) : inverse_norm(row);
}

/// For a few queries, which would not repay transposing the rows.
void multiply_directly(const base::Matrix& queries, base::Stretch which, const base::Matrix& rows,
                       base::Stretch tile, base::Matrix& cosines) {
  for (std::size_t i = 0; i < tile.size(); ++i) {
    const std::span<const float> row = rows.row(tile.begin + i);
    const float scale = scale_of(row);
    const float* right = row.data();
    for (std::size_t q = 0; q < which.size(); ++q) {
      const float* left = queries.row(which.begin + q).data();
      float dots[4];
      dot_block<1, 1>(&left, &right, row.size(), dots);
      cosines.row(q)[i] = dots[0] * scale;
    }
  }
}

HWY_INLINE void multiply_block(const float* const* queries, const float* panel, std::size_t depth,
                               float* cosines) {
  const Floats d;
  Vector sums[kBlockQueries * kBlockVectors];
  for (Vector& sum : sums) sum = hn::Zero(d);
  std::size_t j = 0;
  do {
    Vector rows[kBlockVectors];
    for (std::size_t v = 0; v < kBlockVectors; ++v)
      rows[v] = hn::Load(d, panel + (j * kPanelRows) + (v * kLanes));
    for (std::size_t q = 0; q < kBlockQueries; ++q) {
      const Vector value = hn::Set(d, queries[q][j]);
      for (std::size_t v = 0; v < kBlockVectors; ++v)
        sums[(q * kBlockVectors) + v] = hn::MulAdd(value, rows[v], sums[(q * kBlockVectors) + v]);
    }
  } while (++j < depth);
#pragma GCC unroll 24
  for (std::size_t i = 0; i < kBlockQueries * kBlockVectors; ++i)
    hn::Store(sums[i], d, cosines + (i / kBlockVectors * kTileRows) + (i % kBlockVectors * kLanes));
}

/// Blocks that overhang an edge repeat the last query or row, and land in the spare cosines.
void multiply_by_panels(const base::Matrix& queries, base::Stretch which, const base::Matrix& rows,
                        base::Stretch tile, float* panel, base::Matrix& cosines) {
  const std::size_t depth = rows.columns();
  for (std::size_t first = 0; first < tile.size(); first += kPanelRows) {
    for (std::size_t i = 0; i < kPanelRows; ++i) {
      const std::span<const float> row = rows.row(std::min(tile.begin + first + i, tile.end - 1));
      const float scale = scale_of(row);
      for (std::size_t j = 0; j < depth; ++j) panel[(j * kPanelRows) + i] = row[j] * scale;
    }
    for (std::size_t q = 0; q < which.size(); q += kBlockQueries) {
      const float* left[kBlockQueries];
      for (std::size_t a = 0; a < kBlockQueries; ++a)
        left[a] = queries.row(std::min(which.begin + q + a, which.end - 1)).data();
      multiply_block(left, panel, depth, &cosines.row(q)[first]);
    }
  }
}

std::size_t find_above(std::span<const float> values, std::size_t from, float threshold) {
  const Floats d;
  for (; from + kLanes <= values.size(); from += kLanes) {
    const auto above = hn::Gt(hn::LoadU(d, &values[from]), hn::Set(d, threshold));
    if (!hn::AllFalse(d, above))
      return from + static_cast<std::size_t>(hn::FindFirstTrue(d, above));
  }
  while (from < values.size() && !(values[from] > threshold)) ++from;
  return from;
}

}  // namespace wordwarp::vectors::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wordwarp::vectors {
namespace {

/// Room for the widest panel, and for the queries that a block repeats.
constexpr std::size_t kMostPanelRows = 64;
constexpr std::size_t kSpareQueries = 6;
constexpr std::size_t kQueriesThatRepayPanels = 12;

double dot(std::span<const float> a, std::span<const float> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                               [](double x, double y) { return x * y; });
}

void copy_as_unit(std::span<const float> row, std::span<float> unit) {
  const float scale = inverse_norm(row);
  std::ranges::transform(row, unit.begin(), [&](float value) { return value * scale; });
}

}  // namespace

HWY_EXPORT(multiply_directly);
HWY_EXPORT(multiply_by_panels);
HWY_EXPORT(find_above);

float inverse_norm(std::span<const float> row) {
  const double squares = dot(row, row);
  return squares > 1e-70 ? static_cast<float>(1 / std::sqrt(squares)) : 0;
}

double cosine(std::span<const float> a, std::span<const float> b) {
  const double squares = dot(a, a) * dot(b, b);
  return squares > 0 ? dot(a, b) / std::sqrt(squares) : 0;
}

base::Matrix unit_rows(const base::Matrix& rows, std::span<const std::size_t> ids) {
  base::Matrix units(ids.size(), rows.columns());
  for (std::size_t i = 0; i < ids.size(); ++i) copy_as_unit(rows.row(ids[i]), units.row(i));
  return units;
}

base::Matrix unit_rows(std::span<const std::vector<float>> rows, std::size_t columns) {
  base::Matrix units(rows.size(), columns);
  for (std::size_t i = 0; i < rows.size(); ++i) copy_as_unit(rows[i], units.row(i));
  return units;
}

std::size_t next_above(std::span<const float> values, std::size_t from, float threshold) {
  return HWY_DYNAMIC_DISPATCH(find_above)(values, from, threshold);
}

CosineTile::CosineTile(const base::Matrix& queries, base::Stretch which)
    : queries_(&queries),
      which_(which),
      panels_(which.size() < kQueriesThatRepayPanels ? 0 : queries.columns(), kMostPanelRows),
      cosines_(which.size() + kSpareQueries, kTileRows) {}

void CosineTile::compute(const base::Matrix& rows, base::Stretch which) {
  rows_ = which.size();
  if (panels_.rows() == 0) {
    HWY_DYNAMIC_DISPATCH(multiply_directly)(*queries_, which_, rows, which, cosines_);
  } else {
    HWY_DYNAMIC_DISPATCH(multiply_by_panels)(*queries_, which_, rows, which,
                                             panels_.padded().data(), cosines_);
  }
}

}  // namespace wordwarp::vectors
#endif
