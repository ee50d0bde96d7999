#include "sort/tally_slice.hpp"

#include <algorithm>

namespace wordwarp::sort {
namespace {

constexpr int kNumberBits = 32;
constexpr std::uint32_t kTopBits = 128 - kNumberBits;

}  // namespace

void TallySlice::clear() {
  records_.clear();
  jobs_.clear();
}

void TallySlice::add(std::span<const std::uint64_t> records, const TallyJob& job) {
  records_.insert(records_.end(), records.begin(), records.end());
  jobs_.insert(jobs_.end(), records.size() / stride(), &job);
}

void TallySlice::add_up() {
  sort();
  constexpr std::uint64_t kNone = UINT64_MAX;
  sums_.resize(records_.size());
  std::uint64_t* end = sums_.data();
  std::uint64_t last_group = kNone;
  for (const base::Wide entry : order_) {
    const std::uint64_t* record = record_of(entry);
    const TallyJob& job = *jobs_[static_cast<std::uint32_t>(entry)];
    const std::uint64_t groups = record[stride() - 1];
    const bool is_in_first = (groups & base::kInFirstGroup) != 0;
    if (end == sums_.data() || whole_.shape.differ(record, end - stride())) {
      end = std::copy_n(record, stride(), end);
      end[-1] = groups_in(groups);
      if (is_in_first && job.first_group == whole_.first_group) end[-1] |= base::kInFirstGroup;
    } else {
      end[-2] += record[stride() - 2];
      end[-1] += groups_in(groups) - (is_in_first && last_group == job.first_group ? 1 : 0);
    }
    last_group = (groups & base::kInLastGroup) != 0 ? job.last_group : kNone;
    if (last_group == whole_.last_group) end[-1] |= base::kInLastGroup;
  }
  sums_.resize(end - sums_.data());
}

void TallySlice::sort() {
  const KeyShape shape = whole_.shape;
  const std::uint32_t cut = std::max(shape.bits, kTopBits) - kTopBits;
  order_.resize(size());
  for (std::size_t i = 0; i < size(); ++i) {
    const std::uint64_t* key = record_of(i);
    base::Wide top = key[cut / 64] >> (cut % 64);
    for (std::uint32_t word = (cut / 64) + 1; word < shape.words; ++word)
      top |= base::Wide{key[word]} << ((64 * word) - cut);
    order_[i] = (top << kNumberBits) | i;
  }
  base::sort_ascending(order_);
  if (cut == 0) return;
  const auto by_whole_key = [&](base::Wide a, base::Wide b) {
    if (!shape.differ(record_of(a), record_of(b))) return a < b;
    return is_before(record_of(a), record_of(b), shape.words);
  };
  for (const std::span<base::Wide> ties : base::find_ties(order_, kNumberBits))
    std::ranges::sort(ties, by_whole_key);
}

}  // namespace wordwarp::sort
