#pragma once

#include <span>
#include <vector>

#include "concord/index/alphabet.hpp"
#include "concord/lines/sort_spec.hpp"
#include "concord/query/hits.hpp"
#include "concord/query/plan.hpp"

/// Searches that run on the cards from end to end.
namespace wordwarp::concord {

class Cards;

/// Which hits the cards should send back.
struct LineOrder {
  enum class Goal : std::uint8_t {
    kAll,
    /// All the hits, as one sorted run for each slab.
    kAllSorted,
    /// Some hits, among which are the first `count` by the keys, or the `count` of a sample.
    kBest,
    kSample,
  };

  Goal goal = Goal::kAll;
  std::uint64_t count = 0;
  /// The keys as parsed for a node of one word. Each sorts by a word, by the document or at random.
  std::vector<SortKey> keys;
  std::uint64_t seed = 0;
};

struct CardLines {
  /// The hits are in corpus order, unless `run_ends` divides them into sorted runs.
  Hits hits;
  std::vector<std::uint64_t> run_ends;
  std::uint64_t total = 0;
  double sort_seconds = 0;
};

CardLines find_lines(const Cards& cards, const Plan& plan, const LineOrder& order,
                     const Alphabet& alphabet, const Context& context);

/// How many hits start in each stretch.
std::vector<std::uint64_t> count_hits_in(const Cards& cards, const Plan& plan,
                                         std::span<const base::Stretch> stretches,
                                         const Context& context);

}  // namespace wordwarp::concord
