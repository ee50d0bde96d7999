#pragma once

#include <functional>

#include "triples/sparql/matches.hpp"
#include "triples/sparql/syntax.hpp"

namespace wordwarp::triples {

struct SolutionSink {
  /// False stops the search.
  std::function<bool(const Rows&)> take;
  /// If set, it may be told how many there are in place of the solutions themselves.
  std::function<void(std::uint64_t)> take_count;
};

/// Finds the solutions a batch at a time, so memory does not grow with their number. Collective:
/// every rank's sink gets them all.
void join(const StoreFile& store, const Select& select, const SolutionSink& sink,
          const Context& context);

}  // namespace wordwarp::triples
