#pragma once

#include <cstdint>

#include "wordwarp/corpus.hpp"

namespace wordwarp::corpus {

inline constexpr std::uint32_t kSyntheticTopics = 8;

/// Zipfian text with something to learn, for checks that have no file to read. Word `wN` belongs
/// to topic `N % kSyntheticTopics`, and each sentence keeps to one topic.
Corpus make_synthetic(std::uint32_t words, std::uint64_t tokens, std::uint64_t seed);

}  // namespace wordwarp::corpus
