#include "train/cpu/hot_rows.hpp"

#include <algorithm>

#include "base/prefetch.hpp"

namespace wordwarp::training {

HotRows::HotRows(base::Matrix& shared, std::uint32_t count, WorkerWatch* watch)
    : shared_(&shared),
      watch_(watch),
      copies_(count, shared.columns()),
      at_last_merge_(count, shared.columns()),
      uses_(count + kIdleCounters) {
  const std::span<const float> hot = shared.padded().first(copies_.padded().size());
  std::ranges::copy(hot, copies_.padded().begin());
  std::ranges::copy(hot, at_last_merge_.padded().begin());
}

void HotRows::fall_due(std::uint32_t row) {
  uses_[row] = 0;
  due_.push_back(row);
  base::prefetch_row_to_write(shared_->row(row).data(), copies_.columns());
  base::prefetch_row_to_write(at_last_merge_.row(row).data(), copies_.columns());
}

void HotRows::merge(std::uint32_t row) {
  float* shared = shared_->row(row).data();
  if (watch_ != nullptr) watch_->write(shared);
  float* copy = copies_.row(row).data();
  float* last = at_last_merge_.row(row).data();
  const std::size_t columns = copies_.columns();
#pragma omp simd
  for (std::size_t j = 0; j < columns; ++j)
    shared[j] = last[j] = copy[j] = shared[j] + (copy[j] - last[j]);
}

void HotRows::merge_all() {
  due_.clear();
  for (std::uint32_t row = 0; row < count(); ++row) merge(row);
}

}  // namespace wordwarp::training
