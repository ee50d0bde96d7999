#pragma once

#include "triples/sparql/evaluator.hpp"

namespace wordwarp::triples {

/// ORDER BY. It holds each row's columns and keys, and under a LIMIT only the rows that may be
/// needed.
class Ordering {
 public:
  Ordering(const Query& query, const Evaluator& evaluator, const Context& context);

  void add(const Rows& rows);
  /// Returns the rows in order. Each starts with the query's columns. Rows that tie stay as they
  /// came.
  Rows finish() &&;

 private:
  /// For each row, the place of that cell's value among the distinct values of its column.
  [[nodiscard]] std::vector<std::uint32_t> ranks(std::size_t cell) const;
  void sort_and_cut();

  const Query* query_;
  const Evaluator* evaluator_;
  const Context* context_;
  std::uint64_t needed_ = UINT64_MAX;
  Rows held_;
};

}  // namespace wordwarp::triples
