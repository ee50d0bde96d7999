#pragma once

#include <optional>
#include <span>

namespace wordwarp::vectors {

/// Both return nothing if there are fewer than two values, or if one side is constant.
std::optional<double> pearson(std::span<const double> x, std::span<const double> y);
/// With average ranks for ties.
std::optional<double> spearman(std::span<const double> x, std::span<const double> y);

struct Line {
  double slope = 0;
  double intercept = 0;
};
/// By least squares; flat if x is constant.
Line fit_line(std::span<const double> x, std::span<const double> y);

}  // namespace wordwarp::vectors
