#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "train/cpu/row_copies.hpp"
#include "train/cpu/sharing.hpp"

/// The two ways in which the changes to a worker's copies reach the shared rows.
namespace wordwarp::training {

/// What a task did to its copies from one matrix, as far as it may go into the shared rows.
class TaskChanges {
 public:
  /// `met` are the task's copies from the other matrix. Only the constructor reads them.
  TaskChanges(const RowCopies& copies, const RowCopies& met, const SharedRows& rule, float alpha);

  [[nodiscard]] std::span<const std::uint32_t> rows() const { return copies_->rows(); }
  /// Adds the changes to the shared rows at once, without a lock.
  void add_to_shared(WorkerWatch* watch) const;
  /// Writes the change of `rows()[index]`.
  void store(std::size_t index, float* to) const { write(index, to, false); }

 private:
  void write(std::size_t index, float* to, bool adds) const;
  void add_to_home(const RowHome& home) const;

  const RowCopies* copies_;
  const SharedRows* rule_;
  float alpha_;
  /// The direction of the mean that the rows meet, or nothing if all directions count alike.
  std::vector<float> axis_;
};

/// Changes that wait for the end of a round. They are sorted into bins by their rows, so that
/// threads can add them side by side, and each row still gets its changes in a fixed order.
class HeldChanges {
 public:
  static constexpr std::size_t kBins = 16;

  explicit HeldChanges(base::Matrix& shared) : shared_(&shared), changes_(0, shared.columns()) {}

  /// Replaces the changes that it held.
  void take(const TaskChanges& changes);
  void add_bin(std::size_t bin) const;

 private:
  base::Matrix* shared_;
  base::Matrix changes_;
  std::vector<std::uint32_t> rows_;
  /// Where each bin starts in `changes_` and `rows_`, and where the last one ends.
  std::array<std::uint32_t, kBins + 1> starts_{};
};

}  // namespace wordwarp::training
