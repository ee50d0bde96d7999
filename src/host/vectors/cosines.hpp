#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/matrix.hpp"
#include "base/stretch.hpp"

namespace wordwarp::vectors {

/// One over the length; 0 for a zero vector, which is thus unlike everything.
float inverse_norm(std::span<const float> row);

double cosine(std::span<const float> a, std::span<const float> b);

/// Returns copies of the rows, scaled to length one.
base::Matrix unit_rows(const base::Matrix& rows, std::span<const std::size_t> ids);
base::Matrix unit_rows(std::span<const std::vector<float>> rows, std::size_t columns);

/// The first place from `from` on whose value is above the threshold, or the size.
std::size_t next_above(std::span<const float> values, std::size_t from, float threshold);

inline constexpr std::size_t kTileRows = 128;

/// The cosines of some queries, which are unit rows, with up to `kTileRows` other rows at a time.
class CosineTile {
 public:
  /// The queries must outlive it.
  CosineTile(const base::Matrix& queries, base::Stretch which);

  void compute(const base::Matrix& rows, base::Stretch which);
  /// One query's cosines with the rows last computed. `query` is its row in the matrix of queries.
  [[nodiscard]] std::span<const float> cosines(std::size_t query) const {
    return cosines_.row(query - which_.begin).first(rows_);
  }

 private:
  const base::Matrix* queries_;
  base::Stretch which_;
  std::size_t rows_ = 0;
  /// The rows at length one, transposed.
  base::Matrix panels_;
  base::Matrix cosines_;
};

/// `AnalogyRule::kMultiply` shifts each cosine into 0 to 1, and adds `kLeastDivisor` to its
/// divisor.
inline float shifted_cosine(float cosine) { return (1 + cosine) / 2; }
inline constexpr float kLeastDivisor = 1e-6F;

}  // namespace wordwarp::vectors
