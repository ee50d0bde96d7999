#include "sort/keys.hpp"

#include <algorithm>
#include <numeric>

#include "base/context.hpp"
#include "base/parallel.hpp"

namespace wordwarp::sort {

Order row_numbers(std::uint64_t begin, std::uint64_t end) {
  Order rows(end - begin);
  std::iota(rows.begin(), rows.end(), begin);
  return rows;
}

std::vector<std::uint32_t> fetch_all(const KeySource& keys, std::uint64_t begin, std::uint64_t end,
                                     const Context& context) {
  const std::size_t count = keys.bits().size();
  std::vector<std::uint32_t> values((end - begin) * count);
  base::parallel_ranges(
      end - begin, 4096, thread_count(context), [&](std::size_t from, std::size_t to) {
        base::throw_if_cancelled(context);
        keys.fetch(row_numbers(begin + from, begin + to), 0, count, values.data() + (from * count));
      });
  return values;
}

void merge_runs(const KeySource& keys, Order& order, std::span<const std::uint64_t> ends,
                const Context& context) {
  if (ends.size() < 2) return;
  const std::size_t count = keys.bits().size();
  const std::vector<std::uint32_t> values = fetch_all(keys, 0, keys.rows(), context);
  const auto precedes = [&](std::uint64_t a, std::uint64_t b) {
    return std::ranges::lexicographical_compare(std::span(values).subspan(a * count, count),
                                                std::span(values).subspan(b * count, count));
  };
  const auto start_of = [&](std::size_t run) {
    return order.data() + (run == 0 ? 0 : ends[std::min(run, ends.size()) - 1]);
  };
  for (std::size_t width = 1; width < ends.size(); width *= 2) {
    base::parallel_ranges(
        ends.size(), 2 * width, thread_count(context), [&](std::size_t first, std::size_t end) {
          base::throw_if_cancelled(context);
          std::inplace_merge(start_of(first), start_of(first + width), start_of(end), precedes);
        });
  }
}

}  // namespace wordwarp::sort
