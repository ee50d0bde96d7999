#pragma once

#include <deque>
#include <vector>

#include "triples/sparql/evaluator.hpp"

namespace wordwarp::triples {

/// GROUP BY and the aggregates. It holds a few numbers for each group, and not the group's rows.
class Grouping {
 public:
  Grouping(const Query& query, Evaluator& evaluator);

  /// Whether every aggregate is a COUNT(*) of all the solutions, so that their number is enough.
  [[nodiscard]] bool only_counts() const;
  void add_count(std::uint64_t rows);
  void add(Rows& rows);

  [[nodiscard]] std::size_t size() const { return groups_.size(); }
  /// A row for each of these groups, with its keys and its aggregates.
  Rows rows(std::size_t begin, std::size_t end);

 private:
  struct Total {
    std::uint64_t count = 0;
    /// The place of the running value in `values_`, if there is one.
    std::size_t value = SIZE_MAX;
  };

  std::uint32_t group_of(std::span<const TermId> key);
  void add(std::size_t number, std::uint32_t group, const TermId* row);
  void fold(const Aggregate& aggregate, Value value, Total& total);
  [[nodiscard]] Value result(const Aggregate& aggregate, const Total& total) const;

  const Query* query_;
  Evaluator* evaluator_;
  /// Each group is the ids of its keys, as bytes.
  base::WordTable groups_;
  /// A total for each aggregate of each group.
  std::vector<Total> totals_;
  std::deque<Value> values_;
  /// What the aggregates with DISTINCT have met: the aggregate, the group and the ids.
  base::WordTable seen_;
  std::vector<TermId> scratch_;
};

}  // namespace wordwarp::triples
