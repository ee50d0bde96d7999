#pragma once

#include <cstdint>

#include "device/workspace.hpp"
#include "kernels/corpus/slab.hpp"
#include "stats/portable/gram_shape.hpp"

/// Makes the keys of a slab's n-grams, bucket by bucket. Every pointer is to device memory.
namespace wordwarp::kernels {

/// The n-grams that start at the slab's own places, lie within one part of the subcorpus, and hold
/// no word that is left out.
struct Grams {
  Slab slab;
  Words words;
  /// A bit for each word that is left out, or null.
  const std::uint32_t* unlisted;
  Stretches parts;
  stats::GramShape shape;
  /// One rule for each word, which gives the bucket of an n-gram that starts with that word.
  const stats::BucketRule* rules;
};

/// Adds the number of n-grams in each bucket to `sizes[bucket]`.
void count_grams(const Grams& grams, std::uint32_t buckets, std::uint64_t* sizes,
                 device::Workspace& space);

/// Where the keys of some buckets go. Within a bucket they come in any order.
struct GramOutbox {
  std::uint32_t first_bucket;
  std::uint32_t buckets;
  /// For each of these buckets, the index in `keys` of its first key.
  const std::uint32_t* starts;
  /// How many keys each bucket has so far. The counters lie `stride` apart, so that each may have a
  /// cache line of its own.
  std::uint32_t* filled;
  std::uint32_t stride;
  std::uint64_t* keys;
};

void write_grams(const Grams& grams, const GramOutbox& outbox, device::Workspace& space);

}  // namespace wordwarp::kernels
