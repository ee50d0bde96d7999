#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "train/engine.hpp"
#include "train/merge/replicas.hpp"

namespace wordwarp::training {

/// Which rows are exchanged when. The most frequent go in every round, the next as many in every
/// second, twice as many in every fourth, and so on, as in pWord2Vec. Each such tier is cut into
/// slices that take turns, so that every round carries the same load.
class Schedule {
 public:
  /// The schedule is the same on every rank. `replicas` counts those of all ranks.
  Schedule(const Job& job, std::size_t replicas);

  [[nodiscard]] std::uint64_t rounds_per_epoch() const { return rounds_; }
  [[nodiscard]] Selection at(std::uint64_t round) const;
  /// Every row once, in selections no larger than a round's.
  [[nodiscard]] std::vector<Selection> everything() const;
  [[nodiscard]] std::size_t most_floats() const { return most_floats_; }

 private:
  [[nodiscard]] RowSlices slices_at(std::uint64_t round, std::uint64_t rows) const;

  const Weights* shape_;
  std::size_t words_;
  std::uint64_t rounds_;
  /// The rarest rows go in one round out of two to this power.
  unsigned last_tier_;
  std::size_t most_floats_ = 0;
};

}  // namespace wordwarp::training
