#pragma once

#include <vector>

#include "reference/cql.hpp"
#include "wordwarp/concordance.hpp"

namespace wordwarp::test {

std::vector<reference::Match> matches_of(const Index& index, const Query& query,
                                         const Ordering& ordering = {}, unsigned threads = 1);

/// From the seed: an annotated corpus and ten queries. Fails the test unless each, placed as `how`
/// says, finds what brute force does. Returns how many have hits.
std::size_t expect_reference_matches(unsigned seed, std::size_t most_words, const Ordering& how);

}  // namespace wordwarp::test
