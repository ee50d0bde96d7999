#pragma once

#include <cstddef>
#include <span>

#include "base/pages.hpp"

namespace wordwarp::base {

/// Rows of floats, each padded with zeros to whole cache lines, so that vector code needs no tail
/// loop and two threads on different rows never share a line.
class Matrix {
 public:
  static constexpr std::size_t kLineFloats = 16;
  static constexpr std::size_t stride_for(std::size_t columns) {
    return (columns + kLineFloats - 1) / kLineFloats * kLineFloats;
  }

  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns)
      : rows_(rows), columns_(columns), stride_(stride_for(columns)), values_(rows * stride_) {}

  void resize_rows(std::size_t rows) {
    values_.resize(rows * stride_);
    rows_ = rows;
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }
  [[nodiscard]] std::span<float> row(std::size_t index) {
    return {values_.data() + (index * stride_), columns_};
  }
  [[nodiscard]] std::span<const float> row(std::size_t index) const {
    return {values_.data() + (index * stride_), columns_};
  }
  /// Every row with its padding.
  [[nodiscard]] std::span<float> padded() { return values_.span(); }
  [[nodiscard]] std::span<const float> padded() const { return values_.span(); }

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t stride_ = 0;
  PageArray<float> values_;
};

}  // namespace wordwarp::base
