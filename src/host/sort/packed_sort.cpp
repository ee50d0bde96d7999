#include "sort/packed_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>
#include <numeric>
#include <utility>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/vector_sort.hpp"

namespace wordwarp::sort {
namespace {

using base::Wide;

constexpr std::size_t kRowsPerTask = 2048;
constexpr std::size_t kRowsPerFetch = 256;
constexpr std::size_t kMostKeysPacked = 16;

class PackedSorter {
 public:
  PackedSorter(const KeySource& keys, const Context& context)
      : keys_(&keys),
        bits_(keys.bits()),
        context_(&context),
        threads_(thread_count(context)),
        row_bits_(static_cast<int>(std::bit_width(keys.rows()))) {}

  /// `items` hold row numbers.
  [[nodiscard]] Order sort(base::PageArray<Wide> items, std::uint64_t limit) const {
    base::parallel_ranges(items.size(), kRowsPerTask, threads_,
                          [&](std::size_t begin, std::size_t end) {
                            base::throw_if_cancelled(*context_);
                            pack(items.span().subspan(begin, end - begin), 0);
                          });
    base::sort_in_parallel(items, threads_);
    if (const std::size_t used = keys_from(0); used < bits_.size()) {
      base::for_all_ties(items.span(), row_bits_, threads_,
                         [&](const base::Runs& ties) { break_ties(ties, used); });
    }
    Order order(std::min<std::uint64_t>(limit, items.size()));
    for (std::size_t i = 0; i < order.size(); ++i) order[i] = row_of(items[i]);
    return order;
  }

 private:
  [[nodiscard]] std::uint64_t row_of(Wide item) const {
    return static_cast<std::uint64_t>(item) & ((std::uint64_t{1} << row_bits_) - 1);
  }

  /// How many keys, from `first` on, fit into one item.
  [[nodiscard]] std::size_t keys_from(std::size_t first) const {
    std::size_t count = 0;
    for (int used = row_bits_; first + count < bits_.size() && count < kMostKeysPacked; ++count) {
      if ((used += bits_[first + count]) > 128) break;
    }
    return count;
  }

  void pack(std::span<Wide> items, std::size_t first) const {
    const std::size_t count = keys_from(first);
    std::array<std::uint64_t, kRowsPerFetch> rows;
    std::array<std::uint32_t, kRowsPerFetch * kMostKeysPacked> values;
    for (std::size_t done = 0; done < items.size(); done += kRowsPerFetch) {
      const std::span<Wide> some =
          items.subspan(done, std::min(kRowsPerFetch, items.size() - done));
      for (std::size_t i = 0; i < some.size(); ++i) rows[i] = row_of(some[i]);
      keys_->fetch({rows.data(), some.size()}, first, count, values.data());
      for (std::size_t i = 0; i < some.size(); ++i) {
        // The masks tell the compiler that no shift crosses a whole word.
        Wide packed = 0;
        for (std::size_t k = 0; k < count; ++k)
          packed = (packed << (bits_[first + k] & 63)) | values[(i * count) + k];
        some[i] = (packed << (row_bits_ & 63)) | rows[i];
      }
    }
  }

  /// Short runs are packed together, so that the cache misses for their keys overlap.
  void pack_runs(const base::Runs& runs, std::size_t first) const {
    std::vector<Wide> together;
    for (const std::span<Wide> run : runs) {
      if (run.size() >= kRowsPerFetch) {
        pack(run, first);
      } else {
        together.insert(together.end(), run.begin(), run.end());
      }
    }
    pack(together, first);
    const Wide* packed = together.data();
    for (const std::span<Wide> run : runs) {
      if (run.size() < kRowsPerFetch)
        std::copy_n(std::exchange(packed, packed + run.size()), run.size(), run.data());
    }
  }

  void break_ties(base::Runs ties, std::size_t first) const {
    while (!ties.empty()) {
      base::throw_if_cancelled(*context_);
      pack_runs(ties, first);
      first += keys_from(first);
      for (const std::span<Wide> run : std::exchange(ties, {})) {
        base::sort_ascending(run);
        if (first < bits_.size())
          std::ranges::copy(base::find_ties(run, row_bits_), std::back_inserter(ties));
      }
    }
  }

  const KeySource* keys_;
  std::span<const int> bits_;
  const Context* context_;
  unsigned threads_;
  int row_bits_;
};

/// The rows whose first key lets them be among the first `limit`. One that cannot be among those
/// of its own task is never kept.
Order contenders(const KeySource& keys, std::uint64_t limit, const Context& context) {
  using Contender = std::pair<std::uint32_t, std::uint64_t>;
  const auto prune = [&](std::vector<Contender>& some) {
    if (some.size() <= limit) return ~std::uint32_t{0};
    std::ranges::nth_element(some, some.begin() + static_cast<std::ptrdiff_t>(limit - 1));
    const std::uint32_t bound = some[limit - 1].first;
    std::erase_if(some, [&](const Contender& each) { return each.first > bound; });
    return bound;
  };
  struct alignas(128) Worker {
    std::vector<Contender> kept;
    std::uint32_t bound = ~std::uint32_t{0};
    std::size_t kept_at_last_pruning = 0;
  };
  std::vector<Worker> workers(thread_count(context));
  base::parallel_for((keys.rows() + kRowsPerTask - 1) / kRowsPerTask, thread_count(context),
                     [&](std::size_t task, unsigned i) {
                       base::throw_if_cancelled(context);
                       Worker& worker = workers[i];
                       const Order rows = row_numbers(
                           task * kRowsPerTask, std::min(keys.rows(), (task + 1) * kRowsPerTask));
                       std::vector<std::uint32_t> values(rows.size());
                       keys.fetch(rows, 0, 1, values.data());
                       for (std::size_t at = 0; at < rows.size(); ++at) {
                         if (values[at] <= worker.bound)
                           worker.kept.emplace_back(values[at], rows[at]);
                       }
                       if (worker.kept.size() <= 2 * std::max(limit, worker.kept_at_last_pruning))
                         return;
                       worker.bound = prune(worker.kept);
                       worker.kept_at_last_pruning = worker.kept.size();
                     });
  std::vector<Contender> all;
  for (const Worker& worker : workers)
    all.insert(all.end(), worker.kept.begin(), worker.kept.end());
  prune(all);
  Order rows(all.size());
  std::ranges::transform(all, rows.begin(), &Contender::second);
  return rows;
}

}  // namespace

Order packed_sort(const KeySource& keys, std::uint64_t limit, const Context& context) {
  limit = std::min(limit, keys.rows());
  if (keys.bits().empty() || limit == 0) return row_numbers(0, limit);
  base::PageArray<Wide> items;
  if (limit < keys.rows() / 8) {
    const Order rows = contenders(keys, limit, context);
    items.resize(rows.size());
    std::ranges::copy(rows, items.data());
  } else {
    items.resize(keys.rows());
    std::iota(items.data(), items.data() + items.size(), std::uint64_t{0});
  }
  return PackedSorter(keys, context).sort(std::move(items), limit);
}

}  // namespace wordwarp::sort
