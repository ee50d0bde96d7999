#pragma once

#include <array>
#include <memory>
#include <vector>

#include "triples/numbering.hpp"

namespace wordwarp::triples {

/// This rank's distinct pairs, packed, predicate after predicate.
struct SortedPairs {
  /// The pairs sorted by subject, and then the same pairs sorted by object.
  std::array<std::unique_ptr<io::Spool>, 2> bytes;
  /// Each predicate's number of pairs, which is 0 for another rank's predicate.
  std::vector<std::uint64_t> counts;
  std::string backend;
  /// A checksum of all the pairs in order. It is worked out only under `compare`.
  std::uint64_t checksum = 0;
};

SortedPairs sort_pairs(const Numbered& numbered, const StoreOptions& options,
                       const Context& context);

}  // namespace wordwarp::triples
