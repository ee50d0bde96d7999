#pragma once

#include <functional>

#include "triples/sparql/evaluator.hpp"

namespace wordwarp::triples {

struct SolutionSink {
  /// It may change the rows. False stops the search.
  std::function<bool(Rows&)> take;
  /// If set, this may be given a number of solutions in place of the solutions themselves.
  std::function<void(std::uint64_t)> take_count;
};

/// Finds the solutions of the query's WHERE a batch at a time, so memory does not grow with their
/// number. Collective: every rank's sink gets them all.
void join(const StoreFile& store, const Query& query, Evaluator& evaluator,
          const SolutionSink& sink, const Context& context);

}  // namespace wordwarp::triples
