#include "sort/odd_even.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/context.hpp"
#include "wordwarp/stopwatch.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::sort {

void drive_odd_even(std::uint64_t rows, const Context& context,
                    const std::function<bool(unsigned)>& run) {
  constexpr unsigned kRoundsPerCheck = 16;
  const std::uint64_t most_rounds = (rows / 2) + 1;
  const Stopwatch watch;
  for (std::uint64_t rounds = kRoundsPerCheck; run(kRoundsPerCheck); rounds += kRoundsPerCheck) {
    base::report_progress(context,
                          {"sorting", "rounds", std::min(rounds, most_rounds), most_rounds});
    if (rounds > kRoundsPerCheck || rows <= kOddEvenPatience) continue;
    const double seconds = watch.seconds() * static_cast<double>(most_rounds) / kRoundsPerCheck;
    tell(context, Severity::kWarning,
         fmt::format("odd-even is quadratic: {} will take about {}; --algorithm radix gives "
                     "the same order far sooner",
                     count_of(rows, "line"),
                     seconds < 120 ? fmt::format("{:.0f} s", seconds + 0.5)
                                   : fmt::format("{:.0f} minutes", seconds / 60)));
  }
}

Order odd_even_sort(const KeySource& keys, const Context& context) {
  const std::size_t count = keys.bits().size();
  const std::vector<std::uint32_t> values = fetch_all(keys, 0, keys.rows(), context);
  Order order = row_numbers(0, keys.rows());
  const auto out_of_order = [&](std::size_t at) {
    return std::ranges::lexicographical_compare(
        std::span(values).subspan(order[at + 1] * count, count),
        std::span(values).subspan(order[at] * count, count));
  };
  constexpr std::size_t kRowsPerThread = 512;  // With fewer, the barrier costs the most.
  const auto threads = static_cast<int>(
      std::min<std::size_t>(thread_count(context), (order.size() / kRowsPerThread) + 1));
  const std::size_t pairs_end = std::max<std::size_t>(order.size(), 1) - 1;

  drive_odd_even(order.size(), context, [&](unsigned rounds) {
    bool swapped = false;
    for (unsigned phase = 0; phase < 2 * rounds; ++phase) {
      if (phase % 2 == 0) swapped = false;
#pragma omp parallel for num_threads(threads) reduction(|| : swapped)
      for (std::size_t at = phase % 2; at < pairs_end; at += 2) {
        if (!out_of_order(at)) continue;
        std::swap(order[at], order[at + 1]);
        swapped = true;
      }
    }
    return swapped;
  });
  return order;
}

}  // namespace wordwarp::sort
