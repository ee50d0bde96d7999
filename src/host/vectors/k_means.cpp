#include "vectors/k_means.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/candidate.hpp"
#include "base/context.hpp"
#include "base/random.hpp"
#include "vectors/cosines.hpp"
#include "vectors/nearest.hpp"
#include "vectors/table.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace {

/// Greedy k-means++ on an even sample: a few words are drawn by their distance from the centres so
/// far, and the one that brings the sample closest is the next.
base::Matrix first_centres(const base::Matrix& rows, const ClusterOptions& options,
                           const Context& context) {
  constexpr std::size_t kTrials = 4;
  std::vector<std::size_t> ids(std::min(rows.rows(), 4096 + (2 * options.clusters)));
  for (std::size_t i = 0; i < ids.size(); ++i)
    ids[i] = base::Stretch{0, rows.rows()}.part(i, ids.size()).begin;
  const base::Matrix sample = vectors::unit_rows(rows, ids);

  std::vector<double> distances(ids.size(), 2);
  std::vector<double> sums(ids.size());
  std::vector<std::size_t> chosen;
  for (std::uint64_t draw = 0; chosen.size() < options.clusters;) {
    base::report_progress(context, {"seeding", "clusters", chosen.size(), options.clusters});
    std::partial_sum(distances.begin(), distances.end(), sums.begin());
    std::array<std::size_t, kTrials> trials{};
    for (std::size_t& trial : trials) {
      const double at =
          sums.back() * (base::signed_unit(base::random_bits(options.seed, draw++)) + 1) / 2;
      trial =
          std::min<std::size_t>(std::ranges::upper_bound(sums, at) - sums.begin(), ids.size() - 1);
    }
    const base::Matrix queries = vectors::unit_rows(sample, trials);
    vectors::CosineTile tile(queries, {0, kTrials});
    std::vector after(kTrials, distances);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (i % vectors::kTileRows == 0)
        tile.compute(sample, {i, std::min(ids.size(), i + vectors::kTileRows)});
      for (std::size_t t = 0; t < kTrials; ++t)
        after[t][i] = std::clamp(1.0 - tile.cosines(t)[i % vectors::kTileRows], 0.0, distances[i]);
    }
    const auto best = std::ranges::min_element(
        after, {}, [](const auto& each) { return std::reduce(each.begin(), each.end()); });
    chosen.push_back(trials.at(best - after.begin()));
    distances = std::move(*best);
  }
  return vectors::unit_rows(sample, chosen);
}

/// One round. A centre that loses all its words stays where it is.
std::vector<std::uint32_t> assign_and_move(const base::Matrix& rows, base::Matrix& centres,
                                           const std::optional<Gpu>& gpu,
                                           const Placement& placement, const Context& context) {
  const auto finder = vectors::make_finder(centres, gpu, placement, context);
  base::Matrix sums(centres.rows(), centres.columns());
  std::vector<std::uint32_t> clusters;
  std::vector<std::size_t> ids;
  while (clusters.size() < rows.rows()) {
    ids.resize(std::min(vectors::queries_at_once(1), rows.rows() - clusters.size()));
    std::iota(ids.begin(), ids.end(), clusters.size());
    const base::Matrix units = vectors::unit_rows(rows, ids);
    const std::vector<std::uint64_t> nearest = finder->find(units, 1);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      const std::span<float> sum =
          sums.row(clusters.emplace_back(base::row_of_candidate(nearest[i])));
      std::ranges::transform(sum, units.row(i), sum.begin(), std::plus());
    }
  }
  for (std::size_t c = 0; c < centres.rows(); ++c) {
    if (vectors::inverse_norm(sums.row(c)) > 0)
      std::ranges::copy(sums.row(c), centres.row(c).begin());
  }
  return clusters;
}

}  // namespace

std::vector<std::uint32_t> cluster_words(const Vectors& vectors, const ClusterOptions& options,
                                         const Context& context) {
  if (options.clusters < 1 || options.clusters > vectors.size() || options.rounds < 1) {
    throw UsageError(fmt::format(
        "cannot make {} of {} in {}; ask for fewer clusters than words, and a round or more",
        count_of(options.clusters, "cluster"), count_of(vectors.size(), "word"),
        count_of(std::max(options.rounds, 0), "round")));
  }
  return vectors::cluster_rows(vectors.table().rows, options, context);
}

std::vector<std::uint32_t> vectors::cluster_rows(const base::Matrix& rows,
                                                 const ClusterOptions& options,
                                                 const Context& context) {
  const std::optional<Gpu> gpu =
      vectors::choose_finder_gpu(options.placement,
                                 static_cast<double>(rows.padded().size()) *
                                     static_cast<double>(options.clusters) * options.rounds,
                                 context);
  base::Matrix centres = first_centres(rows, options, context);
  std::vector<std::uint32_t> clusters;
  const std::uint64_t total = rows.rows() * options.rounds;
  for (int round = 0; round < options.rounds; ++round) {
    base::report_progress(context, {"clustering", "words", rows.rows() * round, total});
    const std::vector<std::uint32_t> before =
        std::exchange(clusters, assign_and_move(rows, centres, gpu, options.placement, context));
    if (before == clusters) break;
  }
  base::report_progress(context, {"clustering", "words", total, total});

  constexpr std::uint32_t kUnseen = UINT32_MAX;
  std::vector<std::uint32_t> numbers(options.clusters, kUnseen);
  std::uint32_t next = 0;
  for (std::uint32_t& cluster : clusters) {
    if (numbers[cluster] == kUnseen) numbers[cluster] = next++;
    cluster = numbers[cluster];
  }
  return clusters;
}

}  // namespace wordwarp
