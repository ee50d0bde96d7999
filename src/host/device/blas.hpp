#pragma once

#include <cstdint>
#include <memory>

#include "device/resources.hpp"

struct cublasContext;

namespace wordwarp::device {

/// Column-major matrices in device memory, evenly spaced.
struct MatrixBatch {
  float* data;
  int leading;
  std::int64_t spacing;
  /// Whether a product takes their transposes.
  bool transposed = false;

  [[nodiscard]] MatrixBatch transpose() const { return {data, leading, spacing, !transposed}; }
};

/// The result has `rows` and `columns`, and each of its values sums `depth` terms.
struct ProductShape {
  int rows;
  int columns;
  int depth;
  int count;
};

/// cuBLAS, on one stream of the current device, which must outlive it.
class Blas {
 public:
  /// Loads the library, if that is yet to be done. Throws `DeviceError`.
  static void require();

  explicit Blas(const Stream& stream);

  /// Queues c[i] = a[i] b[i].
  void multiply(const ProductShape& shape, const MatrixBatch& a, const MatrixBatch& b,
                const MatrixBatch& c) const;

 private:
  std::unique_ptr<cublasContext, void (*)(cublasContext*)> handle_;
};

}  // namespace wordwarp::device
