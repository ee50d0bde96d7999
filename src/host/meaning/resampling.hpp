#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "concord/query/subcorpus.hpp"
#include "meaning/index_text.hpp"

namespace wordwarp::meaning {

/// What is drawn as a whole: a document, or a part of one.
using Unit = std::vector<Passage>;

struct Period {
  /// If there are too few documents to draw from, they are cut into parts of about equal size.
  Period(const IndexWords& source, const concord::Subcorpus& subcorpus);

  [[nodiscard]] std::vector<Passage> passages() const;

  std::vector<Unit> units;
  std::uint64_t tokens;
  std::size_t documents = 0;
};

/// Draws units at random, with replacement, until they have so many tokens. The last is cut short.
std::vector<Passage> resample(std::span<const Unit> units, std::uint64_t tokens,
                              std::uint64_t seed);

}  // namespace wordwarp::meaning
