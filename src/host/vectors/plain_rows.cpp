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
  for (std::size_t i = 0; i < cosines.size(); ++i) {
    const std::span<const float> row = rows.subspan(i * dim, dim);
    Vector sums[4] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
    const auto add = [&](Vector values, std::size_t at) HWY_ATTR {
      sums[0] = hn::MulAdd(values, hn::LoadU(d, &query[at]), sums[0]);
      sums[1] = hn::MulAdd(values, values, sums[1]);
    };
    for (std::size_t j = 0; j < whole; j += kLanes) {
      __builtin_prefetch(&row[j] + 512);
      add(hn::LoadU(d, &row[j]), j);
    }
    if (whole > 0)
      add(hn::IfThenZeroElse(repeated, hn::LoadU(d, &row[dim - kLanes])), dim - kLanes);
    float totals[4];
    base::HWY_NAMESPACE::store_four_sums(sums, totals);
    const bool is_usual = totals[1] > 1e-30F && totals[1] < 1e30F;
    cosines[i] =
        is_usual ? totals[0] / std::sqrt(totals[1]) : static_cast<float>(cosine(row, query));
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
  const auto is_better = [&](std::size_t a, std::size_t b) {
    return scores[a] != scores[b] ? scores[a] > scores[b] : a < b;
  };
  std::vector<std::size_t> best;
  float threshold = -HUGE_VALF;
  for (std::size_t at = 0; count > 0 && (at = next_above(scores, at, threshold)) < scores.size();
       ++at) {
    best.push_back(at);
    if (best.size() / 2 < count) continue;
    std::ranges::nth_element(best, best.begin() + static_cast<std::ptrdiff_t>(count) - 1,
                             is_better);
    best.resize(count);
    threshold = scores[best.back()];
  }
  std::ranges::sort(best, is_better);
  best.resize(std::min(count, best.size()));
  return best;
}

}  // namespace wordwarp::vectors
#endif
