#pragma once

#include <cstddef>

#include "wordwarp/concordance.hpp"

namespace wordwarp::test {

/// From the seed: Zipfian documents, some empty, a way of indexing them, a query and sort keys.
/// Fails the test unless both algorithms, placed as `how` says, print what the reference does.
void expect_reference_concordance(unsigned seed, std::size_t most_words, Ordering how);

}  // namespace wordwarp::test
