#pragma once

#include <cstddef>

#include "wordwarp/lists.hpp"

namespace wordwarp::test {

/// From the seed: an annotated corpus, a layer, a subcorpus, a stop list and a memory budget. Fails
/// the test unless every list, placed as `how` says, has the reference's rows, in order.
void expect_reference_lists(unsigned seed, std::size_t most_words, ListOptions how);

}  // namespace wordwarp::test
