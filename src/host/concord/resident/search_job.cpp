#include "concord/resident/search_job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "concord/query/search.hpp"
#include "concord/resident/card_jobs.hpp"
#include "kernels/corpus/search.hpp"
#include "sync/communicator.hpp"

namespace wordwarp::concord {
namespace {

/// Counts the states of the node's automaton, other than choices, up to `UINT32_MAX`.
std::uint64_t states_of(const Node& node) {
  if (node.parts.empty()) return node.kind == Node::Kind::kSequence ? 0 : 1;
  std::uint64_t states = 0;
  for (const Node& part : node.parts) states += states_of(part);
  if (node.kind == Node::Kind::kRepeat)
    states *= node.most == Node::kUnbounded ? node.least + 1 : node.most;
  return std::min<std::uint64_t>(states, UINT32_MAX);
}

/// Why a GPU cannot run the search; empty if it can.
std::string obstacle_in(const Plan& plan) {
  const auto has_predicate = [](const TokenTest& test) {
    return std::ranges::any_of(test.by_place().checks, [](const PlaceTest::Check& check) {
      return static_cast<bool>(check.predicate);
    });
  };
  if (plan.settled)
    return "a GPU follows no query that has whole regions, containing, cut or expand";
  if (plan.labelling.decides_matches) return "a GPU follows no constraint on labels or look-ahead";
  if (!plan.neighbours.empty())
    return "a GPU keeps hits only by one token that they must have near";
  if (std::ranges::any_of(plan.tests, has_predicate) ||
      (plan.company && has_predicate(*plan.company)))
    return "a GPU tests a token only by the values of its layers";
  if (states_of(plan.root) < kernels::State::kMost) return "";
  return fmt::format("a GPU follows queries of up to {} tokens and tags",
                     kernels::State::kMost - 1);
}

}  // namespace

Job search_job(const Plan& plan, double& hits) {
  const auto tokens = static_cast<double>(plan.index->tokens());
  const auto longest = static_cast<double>(plan.longest());
  hits = static_cast<double>(estimate_hits(plan));
  // A GPU starts at every token, and goes on from those that pass the query's first test.
  const double starts =
      plan.tests.empty() || plan.tests[0].accepts_any_form() ? tokens : 0.1 * tokens;
  return {.size = {.tests_on_cpu = hits * std::min(longest, 10.0),
                   .tests_on_gpu = tokens + (starts * (longest - 1))},
          .obstacle = obstacle_in(plan)};
}

Hits find_all_hits(const Plan& plan, const Hardware& hardware, const Context& context,
                   Execution& execution) {
  Hits hits;
  double expected = 0;
  Job job = search_job(plan, expected);
  job.size.bytes_moved = 16 * expected;
  job.on_cards = [&](const Cards& cards) {
    hits = find_lines(cards, plan, {}, Alphabet(*plan.index, "", context), context).hits;
  };
  job.on_host = [&](const sort::Method& /*method*/) { hits = find_hits(plan, context); };
  execution = plan.index->residence().run(job, hardware, context);
  return hits;
}

std::vector<std::uint64_t> count_hits_in(const Plan& plan, std::span<const base::Stretch> stretches,
                                         const Hardware& hardware, const Context& context,
                                         Execution& execution) {
  std::vector<std::uint64_t> counts;
  double expected = 0;
  Job job = search_job(plan, expected);
  job.size.bytes_moved = 24 * static_cast<double>(stretches.size());
  job.on_cards = [&](const Cards& cards) {
    counts = count_hits_in(cards, plan, stretches, context);
  };
  job.on_host = [&](const sort::Method& /*method*/) {
    const Hits hits = find_own_hits(plan, context);
    counts.resize(stretches.size());
    std::ranges::transform(stretches, counts.begin(), [&](base::Stretch own) {
      return std::ranges::lower_bound(hits.starts, own.end) -
             std::ranges::lower_bound(hits.starts, own.begin);
    });
    sync::add_across_ranks(context, counts);
  };
  execution = plan.index->residence().run(job, hardware, context);
  return counts;
}

}  // namespace wordwarp::concord
