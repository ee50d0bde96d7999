#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "concord/query/anchors.hpp"
#include "concord/query/hits.hpp"
#include "concord/query/plan.hpp"

namespace wordwarp::concord {

struct Automata;

/// Finds hits on the CPU: from each start the shortest match, or the longest, unless it lies inside
/// an earlier one. Each stretch of the corpus is searched by itself, so threads may share it.
class Searcher {
 public:
  Searcher(const Plan& plan, const Context& context);

  /// Stretches that make up this rank's share of the corpus, and are cheap to search one by one.
  [[nodiscard]] const std::vector<base::Stretch>& tasks() const { return tasks_; }
  /// How many threads are worth starting.
  [[nodiscard]] unsigned threads() const;
  /// A rough estimate.
  [[nodiscard]] std::uint64_t expected_hits() const { return anchors_.occurrences(); }

  /// The hits that start in the stretch.
  [[nodiscard]] Hits find(base::Stretch starts) const;

 private:
  const Plan* plan_;
  const Context* context_;
  Anchors anchors_;
  Phrase phrase_;
  std::size_t longest_;
  /// Null for a phrase, which needs no automaton, and for settled hits.
  std::shared_ptr<const Automata> automata_;
  std::vector<base::Stretch> tasks_;
};

/// Finds the hits in this rank's share. `thin` may drop some of each task's hits, and is called
/// from several threads.
Hits find_own_hits(const Plan& plan, const Context& context,
                   const std::function<void(Hits&)>& thin = {});
/// Collective. Rank 0 gets every rank's hits, and the others none.
Hits gather_hits(Hits own, const Context& context);
/// Collective. Every rank gets all the hits.
Hits find_hits(const Plan& plan, const Context& context);

/// A rough estimate, made without searching.
std::uint64_t estimate_hits(const Plan& plan);

}  // namespace wordwarp::concord
