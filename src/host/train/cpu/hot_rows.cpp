#include "train/cpu/hot_rows.hpp"

#include <algorithm>

namespace wordwarp::training {

HotRows::HotRows(base::Matrix& shared, std::uint32_t count)
    : shared_(&shared),
      copies_(count, shared.columns()),
      at_last_merge_(count, shared.columns()),
      uses_(count + 1) {
  const std::span<const float> hot = shared.padded().first(copies_.padded().size());
  std::ranges::copy(hot, copies_.padded().begin());
  std::ranges::copy(hot, at_last_merge_.padded().begin());
}

void HotRows::fall_due(std::uint32_t word) {
  uses_[word + 1] = 0;
  due_.push_back(word);
  for (std::size_t j = 0; j < copies_.columns(); j += base::Matrix::kLineFloats) {
    __builtin_prefetch(&shared_->row(word)[j], 1);
    __builtin_prefetch(&at_last_merge_.row(word)[j], 1);
  }
}

void HotRows::merge(std::uint32_t word) {
  float* shared = shared_->row(word).data();
  float* copy = copies_.row(word).data();
  float* last = at_last_merge_.row(word).data();
  const std::size_t columns = copies_.columns();
#pragma omp simd
  for (std::size_t j = 0; j < columns; ++j)
    shared[j] = last[j] = copy[j] = shared[j] + (copy[j] - last[j]);
}

void HotRows::merge_all() {
  due_.clear();
  for (std::uint32_t word = 0; word < count(); ++word) merge(word);
}

}  // namespace wordwarp::training
