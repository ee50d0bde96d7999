#pragma once

#include <deque>
#include <vector>

#include "triples/sparql/join/matches.hpp"
#include "triples/sparql/syntax/query.hpp"

namespace wordwarp::triples {

struct Task;
using Tasks = std::vector<const Task*>;

/// One thing to be done to every row.
struct Task {
  enum class Kind : std::uint8_t {
    kStep,      ///< Joins the row with the triples that fit `step`.
    kUnion,     ///< Sends it through each of `branches`.
    kOptional,  ///< Sends it through its one branch, and keeps it as it is if nothing comes out.
    kFilter,    ///< Keeps it if `condition` holds.
    kMerge,  ///< Keeps it unless its two `variables` differ, and fills the first from the second.
  };
  static constexpr std::size_t kAnyTime = 0;

  Kind kind = Kind::kStep;
  /// Tasks with a turn are done in that order, and only when none is left that has no turn.
  std::size_t turn = kAnyTime;
  Step step;
  std::vector<Tasks> branches;
  Expression condition;
  /// For a filter, the variables that it reads. For an optional, a spare one in which it numbers
  /// its rows. For a merge, the outer variable and its copy.
  std::vector<Variable> variables;
  /// A filter with RAND() must see every row on its own, so it cannot be done before its turn.
  bool is_random = false;
};

/// A query's groups as tasks, which pass each row's variables on from one to the next.
///
/// SPARQL defines a group's result without the variables that are bound outside it. That differs
/// only where a filter or an optional meets a variable that the group may have left unbound. A
/// group has its own copy of each such variable, and merges the two at its end.
struct Plan {
  Plan(const StoreFile& store, const Query& query);

  std::deque<Task> all;
  Tasks top;
  /// The cells in a row: the query's variables, and then the plan's own.
  std::size_t width;
};

}  // namespace wordwarp::triples
