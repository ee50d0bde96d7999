#pragma once

#include <array>
#include <memory>
#include <vector>

#include "triples/numbering.hpp"

namespace wordwarp::triples {

/// This rank's distinct pairs, packed, predicate after predicate.
struct SortedPairs {
  /// By subject, and by object.
  std::array<std::unique_ptr<io::Spool>, 2> bytes;
  /// For every predicate; 0 for another rank's.
  std::vector<std::uint64_t> counts;
  std::string backend;
  /// Of all those bytes, however they were cut.
  std::uint64_t checksum = 0;
};

SortedPairs sort_pairs(const Numbered& numbered, const StoreOptions& options,
                       const Context& context);

}  // namespace wordwarp::triples
