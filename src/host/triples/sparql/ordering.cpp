#include "triples/sparql/ordering.hpp"

#include <numeric>

#include "base/context.hpp"
#include "base/parallel.hpp"

namespace wordwarp::triples {

Ordering::Ordering(const Query& query, const Evaluator& evaluator, const Context& context)
    : query_(&query),
      evaluator_(&evaluator),
      context_(&context),
      held_{query.columns.size() + query.order.size()} {
  if (!query.is_distinct && query.limit < UINT64_MAX - query.offset)
    needed_ = query.offset + query.limit;
}

void Ordering::add(const Rows& rows) {
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const Variable column : query_->columns) held_.cells.push_back(rows[row][column]);
    for (const SortKey& key : query_->order) held_.cells.push_back(rows[row][key.variable]);
  }
  constexpr std::size_t kWorthSorting = 65'536;
  if (held_.size() > kWorthSorting && held_.size() / 2 > needed_) sort_and_cut();
}

Rows Ordering::finish() && {
  sort_and_cut();
  return std::move(held_);
}

std::vector<std::uint32_t> Ordering::ranks(std::size_t cell) const {
  std::vector<TermId> ids(held_.size());
  for (std::size_t row = 0; row < ids.size(); ++row) ids[row] = held_[row][cell];
  std::vector<TermId> distinct = ids;
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());

  constexpr std::size_t kPerTask = 8192;
  const unsigned threads = ids.size() > kPerTask ? thread_count(*context_) : 1;
  std::vector<Value> values(distinct.size());
  base::parallel_ranges(values.size(), kPerTask, threads, [&](std::size_t begin, std::size_t end) {
    base::throw_if_cancelled(*context_);
    for (std::size_t i = begin; i < end; ++i) values[i] = evaluator_->value(distinct[i]);
  });
  const auto precedes = [&](std::size_t a, std::size_t b) {
    return order(values[a], values[b]) < 0;
  };
  std::vector<std::uint32_t> sorted(values.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  // The store's ids are in byte order, which for IRIs and strings is nearly this one.
  std::ranges::stable_sort(sorted, precedes);
  std::vector<std::uint32_t> rank_of(values.size());
  for (std::size_t i = 1; i < sorted.size(); ++i)
    rank_of[sorted[i]] = rank_of[sorted[i - 1]] + (precedes(sorted[i - 1], sorted[i]) ? 1 : 0);
  base::parallel_ranges(ids.size(), kPerTask, threads, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      ids[i] = rank_of[std::ranges::lower_bound(distinct, ids[i]) - distinct.begin()];
  });
  return ids;
}

/// A stable counting sort by each key, from the last to the first.
void Ordering::sort_and_cut() {
  if (held_.empty()) return;
  std::vector<std::size_t> rows(held_.size());
  std::vector<std::size_t> moved(held_.size());
  std::iota(rows.begin(), rows.end(), 0);
  for (std::size_t key = query_->order.size(); key-- > 0;) {
    std::vector<std::uint32_t> rank = ranks(query_->columns.size() + key);
    const std::uint32_t last = std::ranges::max(rank);
    std::vector<std::size_t> starts(last + std::size_t{2});
    for (std::uint32_t& own : rank) {
      if (query_->order[key].is_descending) own = last - own;
      ++starts[own + std::size_t{1}];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const std::size_t row : rows) moved[starts[rank[row]]++] = row;
    std::swap(rows, moved);
  }
  Rows sorted{held_.width};
  for (std::size_t i = 0; i < rows.size() && i < needed_; ++i) sorted.add(held_[rows[i]]);
  held_ = std::move(sorted);
}

}  // namespace wordwarp::triples
