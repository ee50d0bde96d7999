#include "train/cpu/row_copies.hpp"

#include <cstring>

#include "base/prefetch.hpp"
#include "train/portable/model_rows.hpp"

namespace wordwarp::training {

RowCopies::RowCopies(base::Matrix& shared, std::uint32_t frequent, const RowHome* home)
    : shared_(&shared),
      home_(home),
      frequent_(frequent),
      slots_(std::size_t{frequent} + 1),
      now_(1, shared.columns()),
      before_(1, shared.columns()) {}

/// The loop has no branch, since whether a row is new cannot be predicted.
void RowCopies::claim(std::span<const std::uint32_t> rows) {
  rows_.resize(std::max(rows_.size(), std::min(count_ + rows.size(), slots_.size())));
  const std::uint32_t frequent = frequent_;
  std::uint32_t count = count_;
  for (const std::uint32_t marked : rows) {
    const std::uint32_t row = row_of(marked);
    std::uint32_t& slot = slots_[std::min(row, frequent)];
    const auto is_new = static_cast<std::uint32_t>(slot == 0) & (row < frequent ? 1U : 0U);
    rows_[count] = row;
    count += is_new;
    slot |= count & -is_new;
  }
  count_ = count;
}

void RowCopies::load(bool is_frozen, WorkerWatch* watch) {
  constexpr std::size_t kRowsAhead = 4;
  is_frozen_ = is_frozen;
  if (count_ >= now_.rows()) now_.resize_rows(count_ + (count_ / 8) + 1);
  if (!is_frozen && before_.rows() < now_.rows()) before_.resize_rows(now_.rows());
  const std::size_t bytes =
      (home_ != nullptr ? shared_->columns() : shared_->stride()) * sizeof(float);
  const auto source_of = [&](std::size_t i) {
    return home_ != nullptr ? (*home_)(rows_[i]).values : shared_->row(rows_[i]).data();
  };
  for (std::size_t i = 0; i < count_; ++i) {
    if (i + kRowsAhead < count_) base::prefetch_row(source_of(i + kRowsAhead), shared_->columns());
    const float* row = source_of(i);
    float* copy = now_.row(i + 1).data();
    std::memcpy(copy, row, bytes);
    // From the copy, since another thread may have changed the row by now.
    if (!is_frozen) std::memcpy(before_.row(i).data(), copy, bytes);
    if (watch != nullptr) watch->read(row);
  }
}

RowFinder RowCopies::finder() {
  return {shared_->padded().data(), now_.padded().data(), slots_.data(), frequent_,
          shared_->stride()};
}

void RowCopies::clear() {
  for (const std::uint32_t row : rows()) slots_[row] = 0;
  count_ = 0;
}

}  // namespace wordwarp::training
