#include "wordwarp/neighbours.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/candidate.hpp"
#include "base/context.hpp"
#include "base/parallel.hpp"
#include "vectors/cosines.hpp"
#include "vectors/nearest.hpp"
#include "vectors/table.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp {
namespace {

using Candidates = std::vector<std::uint64_t>;

std::vector<Neighbour> best_of(std::span<const std::uint64_t> candidates,
                               std::span<const std::size_t> excluded, std::size_t count) {
  std::vector<Neighbour> best;
  for (const std::uint64_t candidate : candidates) {
    const std::size_t id = base::row_of_candidate(candidate);
    if (best.size() < count && std::ranges::count(excluded, id) == 0)
      best.push_back({id, base::score_of_candidate(candidate)});
  }
  return best;
}

Candidates search_by_sum(const base::Matrix& rows, const base::Matrix& terms, std::size_t positive,
                         std::size_t count, const Context& context) {
  std::vector<float> sum(rows.columns());
  for (std::size_t term = 0; term < terms.rows(); ++term) {
    for (std::size_t j = 0; j < sum.size(); ++j)
      sum[j] += term < positive ? terms.row(term)[j] : -terms.row(term)[j];
  }
  return vectors::make_cpu_finder(rows, context)
      ->find(vectors::unit_rows({&sum, 1}, sum.size()), count);
}

Candidates search_by_product(const base::Matrix& rows, const base::Matrix& terms,
                             std::size_t positive, std::size_t count, const Context& context) {
  Candidates all(rows.rows());
  base::parallel_ranges(
      rows.rows(), 64 * vectors::kTileRows, thread_count(context),
      [&](std::size_t begin, std::size_t end) {
        base::throw_if_cancelled(context);
        vectors::CosineTile tile(terms, {0, terms.rows()});
        for (std::size_t row = begin; row < end; ++row) {
          const std::size_t i = row % vectors::kTileRows;
          if (i == 0) tile.compute(rows, {row, std::min(end, row + vectors::kTileRows)});
          float above = 1;
          float below = 1;
          for (std::size_t term = 0; term < terms.rows(); ++term)
            (term < positive ? above : below) *= vectors::shifted_cosine(tile.cosines(term)[i]);
          all[row] = base::make_candidate(above / (below + vectors::kLeastDivisor),
                                          static_cast<std::uint32_t>(row));
        }
      });
  std::ranges::partial_sort(all, all.begin() + static_cast<std::ptrdiff_t>(count), std::greater());
  all.resize(count);
  return all;
}

}  // namespace

std::vector<Neighbour> search(const Vectors& vectors, const VectorQuery& query, std::size_t count,
                              const Context& context) {
  std::vector<std::vector<float>> terms = query.positive;
  terms.insert(terms.end(), query.negative.begin(), query.negative.end());
  if (terms.empty()) throw UsageError("the query has no words");
  for (const std::vector<float>& term : terms) {
    if (term.size() != vectors.dim())
      throw UsageError(
          fmt::format("the query has {} values, and the vectors {}", term.size(), vectors.dim()));
  }
  if (count == 0) return {};
  const std::size_t wanted =
      std::min(std::min(count, vectors.size()) + query.excluded.size(), vectors.size());
  const auto search_by = query.rule == AnalogyRule::kAdd ? search_by_sum : search_by_product;
  return best_of(search_by(vectors.table().rows, vectors::unit_rows(terms, vectors.dim()),
                           query.positive.size(), wanted, context),
                 query.excluded, count);
}

void list_neighbours(const Vectors& vectors, std::span<const std::size_t> ids,
                     const NeighbourOptions& options,
                     const std::function<void(std::size_t, std::span<const Neighbour>)>& visit,
                     const Context& context) {
  if (std::ranges::any_of(ids, [&](std::size_t id) { return id >= vectors.size(); }))
    throw UsageError(fmt::format("an id is not below {}, the number of words", vectors.size()));
  const base::Matrix& rows = vectors.table().rows;
  const double operations =
      static_cast<double>(ids.size()) * static_cast<double>(rows.padded().size());
  const auto finder =
      vectors::make_finder(rows, vectors::choose_finder_gpu(options.placement, operations, context),
                           options.placement, context);
  // A word is usually its own nearest.
  const std::size_t wanted = std::min(options.count, vectors.size() - 1) + 1;
  for (std::size_t first = 0; first < ids.size(); first += vectors::queries_at_once(wanted)) {
    base::report_progress(context, {"searching", "words", first, ids.size()});
    const auto some =
        ids.subspan(first, std::min(vectors::queries_at_once(wanted), ids.size() - first));
    const Candidates found = finder->find(vectors::unit_rows(rows, some), wanted);
    for (std::size_t i = 0; i < some.size(); ++i)
      visit(some[i], best_of(std::span(found).subspan(i * wanted, wanted), some.subspan(i, 1),
                             options.count));
  }
  base::report_progress(context, {"searching", "words", ids.size(), ids.size()});
}

}  // namespace wordwarp
