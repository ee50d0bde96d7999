#pragma once

#include <unordered_map>
#include <vector>

#include "triples/sparql/join/plan.hpp"

namespace wordwarp::triples {

/// Rows, and the place of the task that they should meet next.
struct Assigned {
  std::size_t place;
  Rows rows;
};

/// Orders a plan's tasks by trying them on the rows at hand, so the order follows the data, however
/// skewed, with no stored statistics. Its calls are collective.
class Chooser {
 public:
  explicit Chooser(OwnTriples& triples) : triples_(&triples) {}

  /// Returns the place of the next task: a filter whose variables are bound, else the task that
  /// gives the fewest rows on a sample, else the task whose turn it is.
  std::size_t next_task(const Tasks& tasks, const Rows& rows);

  /// Takes out each row that would multiply much more under `matches` than under another of the
  /// steps. Without this, a cycle through one node of many triples takes quadratic time.
  std::vector<Assigned> set_aside(const Tasks& tasks, std::size_t chosen, Matches& matches,
                                  Rows& rows);

  /// Each row's number of matches, summed over all ranks.
  std::vector<std::uint64_t> counts(Matches& matches) const;

 private:
  /// Returns the place of the task that gives the fewest rows, and that number of rows. The number
  /// is `UINT64_MAX` if every task waits for its turn.
  std::pair<std::size_t, std::uint64_t> most_selective(const Tasks& tasks, const Rows& sample);
  std::uint64_t rows_from(const Task& task, const Rows& sample);

  OwnTriples* triples_;
  /// How many triples fit each step by itself.
  std::unordered_map<const Task*, std::uint64_t> sizes_;
};

}  // namespace wordwarp::triples
