#include "base/vector_sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "base/parallel.hpp"
#include "base/random.hpp"

namespace wordwarp::base {
namespace {

constexpr std::size_t kValuesPerTask = std::size_t{1} << 15;

const hwy::Sorter& sorter() {
  thread_local const hwy::Sorter instance;
  return instance;
}

/// Returns the `buckets - 1` values that part the buckets. `buckets` is a power of two.
template <typename Value>
std::vector<Value> choose_splitters(std::span<const Value> values, std::size_t buckets) {
  constexpr std::size_t kSamplesPerBucket = 64;
  std::vector<Value> sample(buckets * kSamplesPerBucket);
  for (std::size_t i = 0; i < sample.size(); ++i)
    sample[i] = values[random_bits(0, i) % values.size()];
  sort_ascending(sample);
  std::vector<Value> splitters(buckets - 1);
  for (std::size_t i = 1; i < buckets; ++i) splitters[i - 1] = sample[i * kSamplesPerBucket];
  return splitters;
}

template <typename Value>
std::size_t bucket_of(Value value, std::span<const Value> splitters) {
  std::size_t bucket = 0;
  for (std::size_t step = (splitters.size() + 1) / 2; step > 0; step /= 2) {
    bucket += step * static_cast<std::size_t>(splitters[bucket + step - 1] <= value);
  }
  return bucket;
}

/// A sample sort: deal the values into buckets by rank, then sort each bucket.
template <typename Value, typename Stored>
void sample_sort(PageArray<Stored>& stored, unsigned threads) {
  const auto values_in = [](PageArray<Stored>& array) {
    return std::span(reinterpret_cast<Value*>(array.data()),
                     array.span().size_bytes() / sizeof(Value));
  };
  const std::span<Value> values = values_in(stored);
  const std::size_t count = values.size();
  if (threads == 1 || count < 2 * kValuesPerTask) {
    sort_ascending(values);
    return;
  }
  const std::size_t buckets = std::min<std::size_t>(std::bit_ceil(4 * threads), 256);
  const std::vector<Value> splitters = choose_splitters<Value>(values, buckets);
  const std::size_t tasks = (count + kValuesPerTask - 1) / kValuesPerTask;
  std::vector<std::vector<std::size_t>> places(tasks, std::vector<std::size_t>(buckets));
  PageArray<std::uint8_t> homes(count);
  parallel_ranges(count, kValuesPerTask, threads, [&](std::size_t begin, std::size_t end) {
    std::vector<std::size_t>& counts = places[begin / kValuesPerTask];
    for (std::size_t i = begin; i < end; ++i) {
      ++counts[homes[i] = static_cast<std::uint8_t>(bucket_of<Value>(values[i], splitters))];
    }
  });
  std::vector<std::size_t> starts{0};
  for (std::size_t bucket = 0, place = 0; bucket < buckets; ++bucket) {
    for (std::vector<std::size_t>& task : places) place += std::exchange(task[bucket], place);
    starts.push_back(place);
  }
  PageArray<Stored> spare(stored.size());
  const std::span<Value> dealt = values_in(spare);
  parallel_ranges(count, kValuesPerTask, threads, [&](std::size_t begin, std::size_t end) {
    std::vector<std::size_t>& next = places[begin / kValuesPerTask];
    for (std::size_t i = begin; i < end; ++i) dealt[next[homes[i]]++] = values[i];
  });
  stored = std::move(spare);
  parallel_for(buckets, threads, [&](std::size_t bucket, unsigned) {
    sort_ascending(dealt.subspan(starts[bucket], starts[bucket + 1] - starts[bucket]));
  });
}

std::size_t end_of_run(std::span<const Wide> sorted, std::size_t at, int low_bits) {
  const Wide last = sorted[at] | ((Wide{1} << low_bits) - 1);
  while (at < sorted.size() && sorted[at] <= last) ++at;
  return at;
}

}  // namespace

void sort_ascending(std::span<std::uint64_t> values) {
  sorter()(values.data(), values.size(), hwy::SortAscending());
}

void sort_ascending(std::span<Wide> values) {
  if (std::ranges::is_sorted(values)) return;  // As repeated passages are.
  if (values.size() < 16) {
    std::ranges::sort(values);
  } else {
    sorter()(reinterpret_cast<hwy::uint128_t*>(values.data()), values.size(), hwy::SortAscending());
  }
}

void sort_in_parallel(PageArray<Wide>& values, unsigned threads) {
  sample_sort<Wide>(values, threads);
}

void sort_in_parallel(PageArray<std::uint64_t>& words, std::size_t words_per_value,
                      unsigned threads) {
  if (words_per_value == 1) {
    sample_sort<std::uint64_t>(words, threads);
  } else {
    sample_sort<Wide>(words, threads);
  }
}

Runs find_ties(std::span<Wide> sorted, int low_bits) {
  Runs ties;
  for (std::size_t at = 0, end = 0; at < sorted.size(); at = end) {
    end = end_of_run(sorted, at, low_bits);
    if (end - at > 1) ties.push_back(sorted.subspan(at, end - at));
  }
  return ties;
}

void for_all_ties(std::span<Wide> sorted, int low_bits, unsigned threads,
                  const std::function<void(const Runs&)>& visit) {
  constexpr std::size_t kValuesPerPart = 4096;
  std::vector<std::size_t> cuts{0};  // Fixed first, since visits change the values.
  while (cuts.back() < sorted.size()) {
    cuts.push_back(
        end_of_run(sorted, std::min(cuts.back() + kValuesPerPart, sorted.size() - 1), low_bits));
  }
  parallel_for(cuts.size() - 1, threads, [&](std::size_t part, unsigned) {
    visit(find_ties(sorted.subspan(cuts[part], cuts[part + 1] - cuts[part]), low_bits));
  });
}

}  // namespace wordwarp::base
