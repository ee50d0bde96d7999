#include "sort/rare_keys.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/random.hpp"

namespace wordwarp::sort {

/// A key tries one slot of a hash table. If that belongs to another, the key waits for the next
/// round, which has a new table and a new hash. So no branch depends on the data.
template <std::uint32_t kWords>
void RareKeyFilter::count(std::span<const std::uint64_t> keys, base::KeyShape shape) {
  if (kWords > 0) shape.words = kWords;
  std::uint32_t* const firsts = firsts_.data();
  std::uint32_t* const counts = counts_.data();
  std::uint32_t* const unsettled = unsettled_.data();
  std::uint32_t* const slots = slots_.data();
  for (std::size_t left = keys.size() / shape.words, round = 0; left > 0; ++round) {
    const auto size = static_cast<std::uint32_t>(2 * left);
    const std::uint64_t factor = base::random_bits(0, round) | 1;
    std::fill_n(slots, size, UINT32_MAX);
    // The keys come in order, so the lowest number in a slot is that of the first to try it.
    for (const std::uint32_t number : std::span(unsettled, left)) {
      const std::uint64_t* key = &keys[std::size_t{number} * shape.words];
      std::uint64_t hash = (key[0] & ~shape.group_mask) * factor;
      for (std::uint32_t word = 1; word < shape.words; ++word) hash = (hash + key[word]) * factor;
      std::uint32_t& slot = slots[base::below(hash, size)];
      firsts[number] = slot = std::min(slot, number);
    }
    for (const std::uint32_t number : std::span(unsettled, std::exchange(left, 0))) {
      const std::uint32_t first = firsts[number];
      const auto differs = static_cast<std::uint32_t>(shape.differ(
          &keys[std::size_t{number} * shape.words], &keys[std::size_t{first} * shape.words]));
      counts[first] += differs ^ 1U;
      unsettled[left] = number;
      left += differs;
    }
  }
}

RareKeyFilter::Result RareKeyFilter::apply(std::span<std::uint64_t> keys,
                                           const base::KeyShape& shape, std::uint64_t least_kept,
                                           std::uint64_t least_counted) {
  const std::size_t words = shape.words;
  const std::size_t size = keys.size() / words;
  if (firsts_.size() < size) {
    slots_.resize(2 * size);
    firsts_.resize(size);
    unsettled_.resize(size);
  }
  counts_.assign(size, 0);
  std::iota(unsettled_.data(), unsettled_.data() + size, 0);
  if (words == 1) {
    count<1>(keys, shape);
  } else if (words == 2) {
    count<2>(keys, shape);
  } else {
    count<0>(keys, shape);
  }

  const auto least =
      static_cast<std::uint32_t>(std::clamp<std::uint64_t>(least_counted, 1, UINT32_MAX));
  std::uint32_t counted = 0;
  std::uint32_t most = 0;
  for (const std::uint32_t count : counts_) {
    counted += count >= least ? 1 : 0;
    most = std::max(most, count);
  }
  std::uint64_t* end = keys.data();
  for (std::size_t number = 0; most >= least_kept && number < size; ++number) {
    if (counts_[firsts_[number]] < least_kept) continue;
    for (std::size_t word = 0; word < words; ++word) *end++ = keys[(number * words) + word];
  }
  return {{keys.data(), end}, counted};
}

}  // namespace wordwarp::sort
