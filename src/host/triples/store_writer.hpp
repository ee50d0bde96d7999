#pragma once

#include "triples/pair_sort.hpp"

namespace wordwarp::triples {

/// Collective; only rank 0 has a file, which it does not commit. Returns the number of triples.
std::uint64_t write_store(const Numbered& numbered, const SortedPairs& sorted,
                          std::uint64_t files_loaded, OutputFile* file, const Context& context);

}  // namespace wordwarp::triples
