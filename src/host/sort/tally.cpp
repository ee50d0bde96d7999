#include "sort/tally.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/vector_sort.hpp"

namespace wordwarp::sort {
namespace {

using Keys = base::PageArray<std::uint64_t>;

/// Presents keys that are too wide for the vector sort as rows of 32-bit halves of their words.
class WideKeys final : public KeySource {
 public:
  WideKeys(std::span<const std::uint64_t> keys, std::size_t words)
      : keys_(keys), words_(words), bits_(2 * words, 32) {}

  [[nodiscard]] std::uint64_t rows() const override { return keys_.size() / words_; }
  [[nodiscard]] std::span<const int> bits() const override { return bits_; }
  void fetch(std::span<const std::uint64_t> rows, std::size_t first, std::size_t count,
             std::uint32_t* values) const override {
    for (const std::uint64_t row : rows) {
      for (std::size_t key = first; key < first + count; ++key) {
        const std::size_t half = bits_.size() - 1 - key;
        *values++ =
            static_cast<std::uint32_t>(keys_[(row * words_) + (half / 2)] >> (32 * (half % 2)));
      }
    }
  }

 private:
  std::span<const std::uint64_t> keys_;
  std::size_t words_;
  std::vector<int> bits_;
};

void sort_wide_keys(std::span<std::uint64_t> keys, std::size_t words, const Context& context) {
  const Order order = sort_rows(WideKeys(keys, words), {}, UINT64_MAX, context);
  Keys sorted(keys.size());
  for (std::size_t i = 0; i < order.size(); ++i)
    std::copy_n(&keys[order[i] * words], words, &sorted[i * words]);
  std::ranges::copy(sorted.span(), keys.begin());
}

/// Takes about so many of the sorted keys, and more to reach the end of a record.
std::span<const std::uint64_t> take_records(std::span<const std::uint64_t>& rest, std::size_t keys,
                                            const KeyShape& shape) {
  std::size_t end = std::min(rest.size(), keys * shape.words);
  while (end < rest.size() && !shape.differ(&rest[end], &rest[end - shape.words]))
    end += shape.words;
  return std::exchange(rest, rest.subspan(end)).first(end);
}

/// Every key writes its record so far, so that no branch depends on the data.
/// `kWords` is the keys' width, or 0 for any.
template <std::uint32_t kWords>
std::span<const std::uint64_t> reduce_keys(std::span<const std::uint64_t> keys, TallyJob job,
                                           std::uint64_t* records) {
  if (kWords > 0) job.shape.words = kWords;
  const std::size_t words = job.shape.words;
  const std::uint64_t* first = keys.data();
  std::uint64_t* record = records;
  std::uint64_t count = 1;
  std::uint64_t groups = 1;
  job.write_record(first, first, count, groups, record);
  for (const std::uint64_t* key = first + words; key != keys.data() + keys.size(); key += words) {
    const std::uint64_t is_new = job.shape.differ(key, key - words) ? 1 : 0;
    const std::uint64_t kept = is_new - 1;
    record += is_new * (words + base::kTallyWords);
    first += (key - first) & ~kept;
    count = (count & kept) + 1;
    groups = (groups & kept) + (is_new | (*key != *(key - words) ? 1 : 0));
    job.write_record(first, key, count, groups, record);
  }
  return {records, record + words + base::kTallyWords};
}

std::span<const std::uint64_t> reduce(std::span<const std::uint64_t> keys, const TallyJob& job,
                                      std::uint64_t* records) {
  if (job.shape.words == 1) return reduce_keys<1>(keys, job, records);
  return job.shape.words == 2 ? reduce_keys<2>(keys, job, records)
                              : reduce_keys<0>(keys, job, records);
}

}  // namespace

std::uint64_t most_keys(const KeyShape& shape, const Method& method, std::uint64_t memory_bytes) {
  const std::uint64_t bytes_per_key = (16 * shape.words) + (shape.words > 2 ? 40 : 1);
  const std::uint64_t on_host = std::max<std::uint64_t>(memory_bytes / bytes_per_key, 16);
  return method.gpu ? std::min(on_host, most_keys_on_gpu(shape, method)) : on_host;
}

void tally(Keys keys, const TallyJob& job, const Method& method, const Context& context,
           const TallySink& sink) {
  if (method.gpu) {
    tally_on_gpu(keys.span(), job, method, sink);
    return;
  }
  const std::size_t words = job.shape.words;
  if (words <= 2) {
    base::sort_in_parallel(keys, words, thread_count(context));
  } else {
    sort_wide_keys(keys.span(), words, context);
  }

  constexpr std::size_t kKeysPerTask = 16'384;
  struct alignas(128) Task {
    std::span<const std::uint64_t> keys;
    std::vector<std::uint64_t> buffer;
    std::span<const std::uint64_t> records;
  };
  std::vector<Task> tasks(
      std::min<std::size_t>(thread_count(context), (keys.size() / kKeysPerTask) + 1));
  std::span<const std::uint64_t> rest = keys.span();
  const auto take = [&](unsigned i) {
    base::throw_if_cancelled(context);
    tasks[i].keys = take_records(rest, kKeysPerTask, job.shape);
    return !tasks[i].keys.empty();
  };
  const auto transform = [&](unsigned i) {
    tasks[i].buffer.resize(kKeysPerTask * (words + base::kTallyWords));
    tasks[i].records = reduce(tasks[i].keys, job, tasks[i].buffer.data());
  };
  base::run_pipeline(static_cast<unsigned>(tasks.size()),
                     {take, transform, [&](unsigned i) { sink(tasks[i].records); }});
}

void tally_in_place(std::span<std::uint64_t> keys, const TallyJob& job, const TallySink& sink) {
  const std::size_t words = job.shape.words;
  if (words == 1) {
    base::sort_ascending(keys);
  } else if (words == 2) {
    base::sort_ascending(std::span(reinterpret_cast<base::Wide*>(keys.data()), keys.size() / 2));
  } else {
    sort_wide_keys(keys, words, {.threads = 1});
  }
  // The records of this many keys stay in the nearest cache.
  constexpr std::size_t kKeysAtOnce = 512;
  std::vector<std::uint64_t> records(kKeysAtOnce * (words + base::kTallyWords));
  for (std::span<const std::uint64_t> rest = keys; !rest.empty();)
    sink(reduce(take_records(rest, kKeysAtOnce, job.shape), job, records.data()));
}

}  // namespace wordwarp::sort
