#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/vector_sort.hpp"
#include "sort/tally.hpp"

namespace wordwarp::sort {

inline bool is_before(const std::uint64_t* a, const std::uint64_t* b, std::size_t words) {
  while (--words > 0 && a[words] == b[words]) {
  }
  return a[words] < b[words];
}

/// Adds up the records that several tallies have for one range of keys. The tallies are of
/// consecutive stretches of the input, and must be added in that order.
class alignas(128) TallySlice {
 public:
  /// `whole` is the job of all the stretches together.
  explicit TallySlice(const TallyJob& whole) : whole_(whole) {}

  [[nodiscard]] std::size_t size() const { return jobs_.size(); }
  [[nodiscard]] std::span<const std::uint64_t> sums() const { return sums_; }

  void clear();
  /// The job must last until `add_up`.
  void add(std::span<const std::uint64_t> records, const TallyJob& job);
  void add_up();

 private:
  [[nodiscard]] std::size_t stride() const { return whole_.shape.words + base::kTallyWords; }
  [[nodiscard]] const std::uint64_t* record_of(base::Wide entry) const {
    return &records_[static_cast<std::uint32_t>(entry) * stride()];
  }
  void sort();

  TallyJob whole_;
  std::vector<std::uint64_t> records_;
  std::vector<const TallyJob*> jobs_;
  /// Each entry packs the top 96 bits of a key above the number of its record.
  std::vector<base::Wide> order_;
  std::vector<std::uint64_t> sums_;
};

}  // namespace wordwarp::sort
