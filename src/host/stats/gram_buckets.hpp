#pragma once

#include <vector>

#include "stats/gram_counts.hpp"
#include "stats/gram_rows.hpp"

namespace wordwarp::stats {

/// Gives each first word a rule, worked out from a sample of the tokens. The rules make fewer than
/// `buckets` buckets, of roughly equal size. `buckets` is from 4 to 65,536.
std::vector<BucketRule> bucket_rules(const Lexicon& lexicon, base::Stretch tokens,
                                     std::uint32_t buckets);

/// Counts grams of two words or more on the CPU. Threads deal the keys into buckets, and then each
/// sorts a bucket in its own cache. What does not fit in half the memory waits for another pass
/// over the text. Returns false, with no row added, if that would take too many passes.
bool tally_by_buckets(const Grams& grams, std::uint64_t memory_bytes, const Context& context,
                      GramRows& rows);
/// The same for a sink that needs every record.
bool tally_by_buckets(const Grams& grams, std::uint64_t memory_bytes, const Context& context,
                      const sort::TallySink& sink);

}  // namespace wordwarp::stats
