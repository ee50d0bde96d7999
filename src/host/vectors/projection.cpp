#include <algorithm>
#include <cmath>
#include <numeric>
#include <valarray>

#include "base/random.hpp"
#include "vectors/cosines.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/neighbours.hpp"

namespace wordwarp {
namespace {

using Point = std::valarray<double>;

double dot(const Point& a, const Point& b) {
  return std::inner_product(begin(a), end(a), begin(b), 0.0);
}

/// By power iteration. Zero if the points have no spread left.
Point widest_direction(const std::vector<Point>& points) {
  constexpr int kMostSteps = 2000;
  Point direction(points[0].size());
  for (std::size_t j = 0; j < direction.size(); ++j)
    direction[j] = base::signed_unit(base::random_bits(1, j));
  for (int step = 0; step < kMostSteps; ++step) {
    Point next(direction.size());
    for (const Point& point : points) next += dot(point, direction) * point;
    const double length = std::sqrt(dot(next, next));
    if (length < 1e-14) return Point(direction.size());
    const Point last = std::exchange(direction, next / length);
    if (step > 0 && dot(last, direction) > 1 - 1e-14) break;
  }
  return direction;
}

}  // namespace

std::vector<std::array<double, 2>> project(std::span<const std::vector<float>> vectors) {
  if (vectors.empty()) return {};
  std::vector<Point> points;
  Point mean(vectors[0].size());
  for (const std::vector<float>& vector : vectors) {
    if (vector.size() != mean.size())
      throw UsageError("the vectors to project are of different lengths");
    Point& point = points.emplace_back(vector.size());
    std::ranges::copy(vector, begin(point));
    point *= vectors::inverse_norm(vector);
    mean += point / static_cast<double>(vectors.size());
  }
  for (Point& point : points) point -= mean;

  std::vector<std::array<double, 2>> places(points.size());
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const Point direction = widest_direction(points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      places[i][axis] = dot(points[i], direction);
      points[i] -= places[i][axis] * direction;
    }
  }
  return places;
}

}  // namespace wordwarp
