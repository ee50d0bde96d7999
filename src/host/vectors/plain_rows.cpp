#include "vectors/plain_rows.hpp"

#include <algorithm>
#include <cmath>

#include "vectors/cosines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vectors/plain_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/dot-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wordwarp::vectors::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using base::HWY_NAMESPACE::Floats;
using base::HWY_NAMESPACE::kLanes;
using base::HWY_NAMESPACE::Vector;

void plain_cosines(std::span<const float> rows, std::span<const float> query,
                   std::span<float> cosines) {
  const Floats d;
  const std::size_t dim = query.size();
  const std::size_t whole = dim / kLanes * kLanes;
  // The last vector of a row overlaps the one before it, and those lanes are left out.
  const auto repeated = hn::FirstN(d, kLanes - (dim - whole));
  for (std::size_t first = 0; first < cosines.size(); first += 4) {
    const float* four[4];
    Vector dots[4];
    Vector squares[4];
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
      four[i] = &rows[std::min(first + i, cosines.size() - 1) * dim];
      dots[i] = squares[i] = hn::Zero(d);
    }
    const auto add = [&](std::size_t i, Vector values, std::size_t at) HWY_ATTR {
      dots[i] = hn::MulAdd(values, hn::LoadU(d, &query[at]), dots[i]);
      squares[i] = hn::MulAdd(values, values, squares[i]);
    };
    for (std::size_t j = 0; j < whole; j += kLanes) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < 4; ++i) {
        __builtin_prefetch(four[i] + j + (8 * dim));
        add(i, hn::LoadU(d, four[i] + j), j);
      }
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i)
      if (whole > 0)
        add(i, hn::IfThenZeroElse(repeated, hn::LoadU(d, four[i] + dim - kLanes)), dim - kLanes);
    float dot[4];
    float square[4];
    base::HWY_NAMESPACE::store_four_sums(dots, dot);
    base::HWY_NAMESPACE::store_four_sums(squares, square);
    for (std::size_t i = 0; i < std::min<std::size_t>(4, cosines.size() - first); ++i) {
      const bool is_usual = square[i] > 1e-30F && square[i] < 1e30F;
      cosines[first + i] = is_usual ? dot[i] / std::sqrt(square[i])
                                    : static_cast<float>(cosine({four[i], dim}, query));
    }
  }
}

}  // namespace wordwarp::vectors::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wordwarp::vectors {

HWY_EXPORT(plain_cosines);

void cosines_with(std::span<const float> rows, std::span<const float> query,
                  std::span<float> cosines) {
  HWY_DYNAMIC_DISPATCH(plain_cosines)(rows, query, cosines);
}

std::vector<std::size_t> best_places(std::span<const float> scores, std::size_t count) {
  // Negated scores put the best first, and ties in order of place.
  std::vector<std::pair<float, std::size_t>> best;
  float threshold = -HUGE_VALF;
  const auto keep_best = [&] {
    std::ranges::nth_element(best, best.begin() + static_cast<std::ptrdiff_t>(count) - 1);
    best.resize(count);
    threshold = -best.back().first;
  };
  for (std::size_t at = 0; count > 0 && (at = next_above(scores, at, threshold)) < scores.size();
       ++at) {
    best.emplace_back(-scores[at], at);
    if (best.size() / 2 >= count) keep_best();
  }
  if (best.size() > count) keep_best();
  std::ranges::sort(best);
  std::vector<std::size_t> places(best.size());
  std::ranges::transform(best, places.begin(), [](const auto& own) { return own.second; });
  return places;
}

}  // namespace wordwarp::vectors
#endif
