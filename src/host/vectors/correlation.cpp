#include "vectors/correlation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace wordwarp::vectors {
namespace {

double mean(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

/// The sum of the products of the distances from the means.
double comoment(std::span<const double> x, std::span<const double> y) {
  const double x_mean = mean(x);
  const double y_mean = mean(y);
  double sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) sum += (x[i] - x_mean) * (y[i] - y_mean);
  return sum;
}

bool is_constant(std::span<const double> values) {
  return std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
}

std::vector<double> ranks_of(std::span<const double> values) {
  std::vector sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  for (const double value : values) {
    const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), value);
    ranks.push_back(static_cast<double>((first - sorted.begin()) + (end - sorted.begin())) / 2);
  }
  return ranks;
}

}  // namespace

std::optional<double> pearson(std::span<const double> x, std::span<const double> y) {
  if (is_constant(x) || is_constant(y)) return std::nullopt;
  return comoment(x, y) / std::sqrt(comoment(x, x) * comoment(y, y));
}

std::optional<double> spearman(std::span<const double> x, std::span<const double> y) {
  return pearson(ranks_of(x), ranks_of(y));
}

Line fit_line(std::span<const double> x, std::span<const double> y) {
  const double slope = is_constant(x) ? 0 : comoment(x, y) / comoment(x, x);
  return {slope, mean(y) - (slope * mean(x))};
}

}  // namespace wordwarp::vectors
