#pragma once

#include <span>
#include <vector>

#include "base/tally_record.hpp"

namespace wordwarp::sort {

/// Drops the keys that occur seldom. It hashes them, which is several times as fast as sorting.
/// Each thread needs its own.
class RareKeyFilter {
 public:
  struct Result {
    /// The kept keys, which have been moved to the start of the given array.
    std::span<std::uint64_t> kept;
    std::uint64_t counted;
  };

  /// Keeps the keys that occur `least_kept` times or more, whatever their groups, and counts the
  /// distinct ones that occur `least_counted` times or more. There must be fewer than 2^31 keys.
  Result apply(std::span<std::uint64_t> keys, const base::KeyShape& shape, std::uint64_t least_kept,
               std::uint64_t least_counted);

 private:
  template <std::uint32_t kWords>
  void count(std::span<const std::uint64_t> keys, base::KeyShape shape);

  std::vector<std::uint32_t> slots_;
  /// For each key, the number of the first key that equals it; and for each such first key, its
  /// count.
  std::vector<std::uint32_t> firsts_;
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint32_t> unsettled_;
};

}  // namespace wordwarp::sort
