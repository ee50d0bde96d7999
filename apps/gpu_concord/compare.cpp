#include "gpu_concord/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "common/console.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/requests.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {
namespace {

/// Odd-even sort is dropped after a sample this slow, since the next would take ten times as long.
constexpr double kLastSeconds = 0.5;

void require_same(const Concordance& lines, const Concordance& expected) {
  if (lines.hits() == expected.hits() && lines.has_same_lines_as(expected)) return;
  throw Error(
      fmt::format("two sorts of {} disagree, one of them on {}; run `gpu_concord selftest` and "
                  "report its output",
                  count_of(expected.lines(), "line"), lines.backend()));
}

void print_phases(const std::vector<Concordance>& runs) {
  std::array<std::string, 4> rows{"phase", "search", "sort", "total"};
  for (std::string& row : rows) row.resize(12, ' ');
  for (const Concordance& run : runs) {
    rows[0] += fmt::format("{:>15}", run.backend());
    rows[1] += fmt::format("{:>13.4f} s", run.search_seconds());
    rows[2] += fmt::format("{:>13.4f} s", run.sort_seconds());
    rows[3] += fmt::format("{:>13.4f} s", run.search_seconds() + run.sort_seconds());
  }
  for (const std::string& row : rows) print(row + "\n");
}

/// Returns 100, 300, 1,000 and so on, and at last `lines` itself.
std::vector<std::uint64_t> sample_sizes(std::uint64_t lines) {
  std::vector<std::uint64_t> sizes;
  for (std::uint64_t size = 100; size < lines;
       size = sizes.size() % 2 == 1 ? size * 3 : size / 3 * 10)
    sizes.push_back(size);
  sizes.push_back(lines);
  return sizes;
}

struct Contestant {
  std::string name;
  Ordering ordering;
  bool has_given_up = false;
};

void time_samples(const MakeLines& make_lines, std::vector<Contestant> contestants,
                  std::uint64_t hits, const Context& context, std::vector<SortTiming>& timings) {
  const Context quiet{context.threads, context.temp_directory, {}, {}, context.is_cancelled};
  std::string row = fmt::format("\n{:>12}", "lines");
  for (const Contestant& each : contestants) row += fmt::format("{:>24}", each.name);
  print(row + "\n");
  for (const std::uint64_t size : sample_sizes(hits)) {
    row = fmt::format("{:>12}", format_count(size));
    std::optional<Concordance> expected;
    for (Contestant& each : contestants) {
      if (each.has_given_up) {
        row += fmt::format("{:>24}", "-");
        continue;
      }
      each.ordering.sample = size;
      each.ordering.limit.reset();
      const Concordance lines = make_lines(each.ordering, quiet);
      require_same(lines, expected.value_or(lines));
      expected = lines;
      timings.push_back({each.name, size, lines.sort_seconds()});
      row += fmt::format("{:>21.3f} ms", 1000 * lines.sort_seconds());
      each.has_given_up =
          each.ordering.algorithm == SortAlgorithm::kOddEven && lines.sort_seconds() > kLastSeconds;
    }
    print(row + "\n");
  }
}

}  // namespace

Concordance compare_back_ends(const MakeLines& make_lines, const Ordering& ordering,
                              const Index* index, const Context& context, Comparison& comparison) {
  // The last run on the CPU, and the last on a GPU.
  std::vector<Concordance> runs;
  std::vector<Contestant> contestants;
  const Context quiet{context.threads, context.temp_directory, {}, {}, context.is_cancelled};
  const auto job = [&](const Placement& placement) {
    Ordering placed = ordering;
    placed.placement = placement;
    const bool is_first = runs.size() == (placement.backend == Backend::kCpu ? 0 : 1);
    if (!is_first) runs.pop_back();
    runs.push_back(make_lines(placed, is_first ? context : quiet));
    for (const auto& [name, algorithm] : sort_algorithm_names()) {
      placed.algorithm = algorithm;
      if (is_first) contestants.push_back({runs.back().backend() + " " + name, placed});
    }
    return runs.back().execution();
  };
  const GpuTimes& times = comparison.times.emplace(time_back_ends(index, ordering.placement, job));
  if (!times.obstacle.empty())
    tell(context, Severity::kWarning, "there are no GPU times: " + times.obstacle);
  print_phases(runs);
  print("\n" + times.table());
  require_same(runs.back(), runs.front());
  if (!ordering.keys.empty()) {
    time_samples(make_lines, contestants,
                 std::min(runs.front().hits(), ordering.sample.value_or(UINT64_MAX)), context,
                 comparison.sorts);
  }
  return runs.back();
}

}  // namespace wordwarp::cli
