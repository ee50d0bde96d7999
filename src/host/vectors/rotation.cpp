#include "vectors/rotation.hpp"

#include <cmath>
#include <numeric>
#include <vector>

#include "base/context.hpp"
#include "base/parallel.hpp"

namespace wordwarp::vectors {
namespace {

using Column = std::vector<double>;

double dot(const Column& a, const Column& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

void turn(Column& a, Column& b, double cosine, double sine) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double old = a[i];
    a[i] = (cosine * old) - (sine * b[i]);
    b[i] = (sine * old) + (cosine * b[i]);
  }
}

/// One sweep of Jacobi's one-sided method: turns each pair of columns until the two are orthogonal,
/// and those of `right` alike. Returns whether any needed it.
bool sweep(std::vector<Column>& left, std::vector<Column>& right, const Context& context) {
  bool has_turned = false;
  for (std::size_t p = 0; p < left.size(); ++p) {
    base::throw_if_cancelled(context);
    for (std::size_t q = p + 1; q < left.size(); ++q) {
      const double first = dot(left[p], left[p]);
      const double second = dot(left[q], left[q]);
      const double between = dot(left[p], left[q]);
      if (std::abs(between) <= 1e-9 * std::sqrt(first * second)) continue;
      const double angle = std::atan(2 * between / (second - first)) / 2;
      turn(left[p], left[q], std::cos(angle), std::sin(angle));
      turn(right[p], right[q], std::cos(angle), std::sin(angle));
      has_turned = true;
    }
  }
  return has_turned;
}

}  // namespace

base::Matrix fit_rotation(const base::Matrix& from, const base::Matrix& to,
                          const Context& context) {
  constexpr int kMostSweeps = 60;
  const std::size_t dim = from.columns();
  std::vector<Column> left(dim, Column(dim));
  std::vector<Column> right = left;
  base::parallel_for(dim, thread_count(context), [&](std::size_t column, unsigned) {
    base::throw_if_cancelled(context);
    for (std::size_t row = 0; row < from.rows(); ++row) {
      const double weight = to.row(row)[column];
      for (std::size_t i = 0; i < dim; ++i) left[column][i] += weight * from.row(row)[i];
    }
    // Directions that no row has would otherwise be lost, and not merely left as they are.
    left[column][column] += 1e-7;
    right[column][column] = 1;
  });
  for (int sweeps = 0; sweeps < kMostSweeps && sweep(left, right, context);) ++sweeps;

  base::Matrix rotation(dim, dim);
  for (std::size_t k = 0; k < dim; ++k) {
    const double length = std::sqrt(dot(left[k], left[k]));
    for (std::size_t i = 0; i < dim; ++i) {
      for (std::size_t j = 0; j < dim; ++j)
        rotation.row(i)[j] += static_cast<float>(left[k][i] / length * right[k][j]);
    }
  }
  return rotation;
}

base::Matrix rotated(const base::Matrix& rows, const base::Matrix& rotation,
                     const Context& context) {
  base::Matrix turned(rows.rows(), rows.columns());
  base::parallel_ranges(rows.rows(), 256, thread_count(context),
                        [&](std::size_t begin, std::size_t end) {
                          base::throw_if_cancelled(context);
                          for (std::size_t row = begin; row < end; ++row) {
                            const std::span<float> sum = turned.row(row);
                            for (std::size_t i = 0; i < sum.size(); ++i) {
                              const float weight = rows.row(row)[i];
                              const std::span<const float> axis = rotation.row(i);
                              for (std::size_t j = 0; j < sum.size(); ++j)
                                sum[j] += weight * axis[j];
                            }
                          }
                        });
  return turned;
}

}  // namespace wordwarp::vectors
