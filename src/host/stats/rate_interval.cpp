#include "stats/rate_interval.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace wordwarp::stats {
namespace {

constexpr double kZ = 1.959963984540054;
constexpr std::uint64_t kMostExactDegrees = 60;

/// The chance that |t| is below sqrt(degrees) tan(angle): Abramowitz and Stegun, 26.7.3 and 26.7.4.
double chance_within(double angle, std::uint64_t degrees) {
  const bool is_odd = degrees % 2 == 1;
  const double cosine = std::cos(angle);
  double term = is_odd ? cosine : 1;
  double sum = 0;
  for (std::uint64_t power = degrees % 2; power + 2 <= degrees; power += 2) {
    sum += term;
    term *= cosine * cosine * static_cast<double>(power + 1) / static_cast<double>(power + 2);
  }
  return is_odd ? 2 / std::numbers::pi * (angle + (std::sin(angle) * sum)) : std::sin(angle) * sum;
}

double exact_critical_t(std::uint64_t degrees) {
  double low = 0;
  double high = std::numbers::pi / 2;
  for (int step = 0; step < 60; ++step) {
    const double middle = (low + high) / 2;
    (chance_within(middle, degrees) < 0.95 ? low : high) = middle;
  }
  return std::sqrt(static_cast<double>(degrees)) * std::tan(low);
}

}  // namespace

double critical_t(std::uint64_t degrees_of_freedom) {
  static const auto exact = [] {
    std::array<double, kMostExactDegrees + 1> all{HUGE_VAL};
    for (std::uint64_t i = 1; i < all.size(); ++i) all.at(i) = exact_critical_t(i);
    return all;
  }();
  if (degrees_of_freedom < exact.size()) return exact.at(degrees_of_freedom);
  // Abramowitz and Stegun, 26.7.5, which is right to eight digits from here on.
  const double square = kZ * kZ;
  const std::array terms{
      (((((((79 * square) + 776) * square) + 1482) * square) - 1920) * square - 945) / 92160,
      (((((3 * square) + 19) * square) + 17) * square - 15) / 384,
      (((5 * square) + 16) * square + 3) / 96, (square + 1) / 4};
  double sum = 0;
  for (const double term : terms) sum = (sum + term) / static_cast<double>(degrees_of_freedom);
  return kZ * (1 + sum);
}

std::pair<double, double> rate_interval(std::span<const Cluster> clusters) {
  double hits = 0;
  double tokens = 0;
  for (const Cluster& cluster : clusters) {
    hits += static_cast<double>(cluster.hits);
    tokens += static_cast<double>(cluster.tokens);
  }
  const double rate = hits / tokens;
  double squares = 0;
  for (const Cluster& cluster : clusters) {
    squares += std::pow(
        static_cast<double>(cluster.hits) - (rate * static_cast<double>(cluster.tokens)), 2);
  }
  double size = tokens;
  if (const auto n = static_cast<double>(clusters.size()); n > 1 && squares > 0) {
    const double variance = n / (n - 1) * squares / (tokens * tokens);
    size = std::min(
        size, rate * (1 - rate) / variance * std::pow(kZ / critical_t(clusters.size() - 1), 2));
  }
  const double weight = kZ * kZ / size;
  const double centre = (rate + (weight / 2)) / (1 + weight);
  const double half =
      std::sqrt((weight * rate * (1 - rate)) + (weight * weight / 4)) / (1 + weight);
  return {std::clamp(centre - half, 0.0, rate), std::clamp(centre + half, rate, 1.0)};
}

}  // namespace wordwarp::stats
