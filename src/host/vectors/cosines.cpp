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

using base::HWY_NAMESPACE::dot_block;

void cosine_block(const base::Matrix& queries, const base::Matrix& rows, std::size_t first,
                  base::Matrix& cosines) {
  constexpr std::size_t kQueries = 3;
  constexpr std::size_t kRows = 4;
  const std::size_t count = std::min(cosines.columns(), rows.rows() - first);
  for (std::size_t i = 0; i < count; i += kRows) {
    // A block that overhangs an edge repeats the last row, or lands in the padding.
    const float* right[kRows];
    float scales[kRows];
    for (std::size_t b = 0; b < kRows; ++b) {
      const std::span<const float> row = rows.row(first + std::min(i + b, count - 1));
      right[b] = row.data();
      scales[b] = inverse_norm(row);
    }
    for (std::size_t q = 0; q < queries.rows(); q += kQueries) {
      const auto query = [&](std::size_t a) { return std::min(q + a, queries.rows() - 1); };
      const float* left[kQueries];
      for (std::size_t a = 0; a < kQueries; ++a) left[a] = queries.row(query(a)).data();
      float dots[kQueries * kRows];
      dot_block<kQueries, kRows>(left, right, rows.columns(), dots);
      for (std::size_t a = 0; a < kQueries; ++a) {
        float* out = cosines.row(query(a)).data() + i;
        for (std::size_t b = 0; b < kRows; ++b) out[b] = dots[(a * kRows) + b] * scales[b];
      }
    }
  }
}

}  // namespace wordwarp::vectors::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wordwarp::vectors {
namespace {

double dot(std::span<const float> a, std::span<const float> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                               [](double x, double y) { return x * y; });
}

}  // namespace

HWY_EXPORT(cosine_block);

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
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const float scale = inverse_norm(rows.row(ids[i]));
    std::ranges::transform(rows.row(ids[i]), units.row(i).begin(),
                           [&](float value) { return value * scale; });
  }
  return units;
}

void compute_cosines(const base::Matrix& queries, const base::Matrix& rows, std::size_t first,
                     base::Matrix& cosines) {
  HWY_DYNAMIC_DISPATCH(cosine_block)(queries, rows, first, cosines);
}

}  // namespace wordwarp::vectors
#endif
