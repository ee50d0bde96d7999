#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.hpp"
#include "train/cpu/worker_watch.hpp"
#include "train/engine.hpp"

namespace wordwarp::training {

/// Tells a kernel where a row is: in the worker's copies, or in the shared matrix.
struct RowFinder {
  float* shared;
  float* copies;
  /// For each row below `frequent`, the number of its copy or 0. A last 0 serves all other rows.
  const std::uint32_t* slots;
  std::uint32_t frequent;
  std::size_t stride;

  [[nodiscard]] float* operator()(std::uint32_t row) const {
    const std::uint32_t slot = slots[std::min(row, frequent)];
    // A mask, because compilers make a branch of the choice and it cannot be predicted.
    const std::ptrdiff_t is_shared = slot == 0 ? -1 : 0;
    const std::ptrdiff_t in_copies = (copies - shared) + static_cast<std::ptrdiff_t>(slot * stride);
    return shared +
           ((static_cast<std::ptrdiff_t>(row * stride) & is_shared) | (in_copies & ~is_shared));
  }
  void find_all(std::span<const std::uint32_t> rows, std::vector<float*>& found) const {
    found.resize(rows.size());
    std::ranges::transform(rows, found.begin(), *this);
  }
};

/// One worker's copies of the frequent rows that its task uses. Workers that wrote such rows in
/// place would spend their time taking cache lines from each other. With copies, a row changes
/// hands once for a task, however often the task uses it.
///
/// A task claims its rows, loads them, trains, and then hands their changes over and clears.
class RowCopies {
 public:
  /// Only rows below `frequent` are ever copied. If `home` is given, rows are read from there and
  /// not from `shared`, and `frequent` must cover all of them.
  RowCopies(base::Matrix& shared, std::uint32_t frequent, const RowHome* home = nullptr);

  [[nodiscard]] bool copies_any() const { return frequent_ > 0; }
  /// The bit that marks a true target is ignored.
  void claim(std::span<const std::uint32_t> rows);
  /// `is_frozen` promises that the shared rows will not change before `clear`.
  void load(bool is_frozen, WorkerWatch* watch);
  [[nodiscard]] RowFinder finder();

  /// The rows that have a copy, in the order of their first claim.
  [[nodiscard]] std::span<const std::uint32_t> rows() const { return {rows_.data(), count_}; }
  /// The copy of `rows()[index]`, and what it was when loaded.
  [[nodiscard]] const float* now(std::size_t index) const { return now_.row(index + 1).data(); }
  [[nodiscard]] const float* before(std::size_t index) const {
    return (is_frozen_ ? shared_->row(rows_[index]) : before_.row(index)).data();
  }
  [[nodiscard]] base::Matrix& shared() const { return *shared_; }
  [[nodiscard]] const RowHome* home() const { return home_; }
  void clear();

 private:
  base::Matrix* shared_;
  const RowHome* home_;
  std::uint32_t frequent_;
  std::vector<std::uint32_t> slots_;
  std::vector<std::uint32_t> rows_;
  std::uint32_t count_ = 0;
  bool is_frozen_ = false;
  /// Its first row is not used, since slot 0 means no copy.
  base::Matrix now_;
  base::Matrix before_;
};

}  // namespace wordwarp::training
