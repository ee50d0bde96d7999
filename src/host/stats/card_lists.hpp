#pragma once

#include "concord/resident/residence.hpp"
#include "sort/tally.hpp"
#include "stats/portable/gram_shape.hpp"
#include "stats/word_job.hpp"

/// Lists that are counted on the cards from end to end.
namespace wordwarp::stats {

inline concord::Hardware hardware_of(const ListOptions& options) {
  return {options.placement, options.gpu_memory_bytes};
}

CountedWords count_on_cards(const concord::Cards& cards, const WordJob& job,
                            const Context& context);

/// A count of n-grams of two words or more.
struct GramJob {
  const Lexicon* lexicon;
  const concord::Subcorpus* subcorpus;
  GramShape shape;
  base::RecordFilter filter;
};

/// Gives `sink` the records that the filter wants, and perhaps others, in the order of their keys.
/// Returns how many it would want with no limit.
std::uint64_t tally_on_cards(const concord::Cards& cards, const GramJob& job,
                             const Context& context, const sort::TallySink& sink);

}  // namespace wordwarp::stats
