#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "wordwarp/context.hpp"

namespace wordwarp::corpus {

struct PairCount {
  std::uint32_t first;
  std::uint32_t second;
  std::uint64_t count;
};

/// Counts the neighbours within the sentences of an id stream, where both are `eligible`, and
/// returns in order those that `keep` accepts, which threads call at once. The stream is read as
/// many times as it takes to stay near `memory_bytes`.
std::vector<PairCount> count_pairs(std::span<const std::uint32_t> ids,
                                   std::span<const char> eligible,
                                   const std::function<bool(const PairCount&)>& keep,
                                   std::uint64_t memory_bytes, const Context& context);

}  // namespace wordwarp::corpus
