#include "support/nearest.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "base/candidate.hpp"

namespace wordwarp::test {
namespace {

double plain_dot(std::span<const float> a, std::span<const float> b) {
  double sum = 0;
  for (std::size_t j = 0; j < a.size(); ++j) sum += static_cast<double>(a[j]) * b[j];
  return sum;
}

base::Matrix random_rows(std::size_t count, std::size_t dim, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  base::Matrix rows(count, dim);
  for (std::size_t row = 0; row < count; ++row) {
    for (float& value : rows.row(row)) value = normal(random);
    const auto length = static_cast<float>(std::sqrt(plain_dot(rows.row(row), rows.row(row))));
    for (float& value : rows.row(row)) value /= length;
  }
  return rows;
}

}  // namespace

void expect_exact_search(
    const SearchShape& shape,
    const std::function<std::unique_ptr<vectors::NearestFinder>(const base::Matrix&)>&
        make_finder) {
  const base::Matrix queries = random_rows(shape.queries, shape.dim, 1);
  base::Matrix rows = random_rows(shape.rows, shape.dim, 2);
  for (std::size_t row = 1; row < shape.rows; ++row) {
    if (row % 7 == 0) std::ranges::copy(rows.row(row / 2), rows.row(row).begin());
    for (float& value : rows.row(row))
      value *= row % 11 == 0 ? 0 : (row % 13 == 0 && row % 7 != 0 ? 1e25F : 3);
  }
  const std::vector<std::uint64_t> found = make_finder(rows)->find(queries, shape.count);
  ASSERT_EQ(found.size(), shape.queries * shape.count);
  for (std::size_t q = 0; q < shape.queries; ++q) {
    std::vector<double> cosines;
    for (std::size_t row = 0; row < shape.rows; ++row) {
      const double length = std::sqrt(plain_dot(rows.row(row), rows.row(row)));
      cosines.push_back(length == 0 ? 0 : plain_dot(rows.row(row), queries.row(q)) / length);
    }
    std::vector<double> sorted = cosines;
    std::ranges::sort(sorted, std::greater());
    std::set<std::uint32_t> distinct;
    for (std::size_t i = 0; i < shape.count; ++i) {
      const std::uint64_t candidate = found[(q * shape.count) + i];
      distinct.insert(base::row_of_candidate(candidate));
      ASSERT_NEAR(base::score_of_candidate(candidate), sorted[i], 1e-5);
      ASSERT_NEAR(cosines.at(base::row_of_candidate(candidate)), sorted[i], 1e-5);
    }
    ASSERT_EQ(distinct.size(), shape.count);
  }
}

}  // namespace wordwarp::test
