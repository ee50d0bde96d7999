#pragma once

#include <cstdint>
#include <vector>

#include "concord/pattern.hpp"

namespace wordwarp::concord {

/// The position of each hit's first token, in order. No hit crosses a document's edge.
using Hits = std::vector<std::uint64_t>;

/// Starts from the postings of the phrase's rarest word, or scans the text if all are very common.
Hits find_hits(const IndexData& index, const Phrase& phrase, const Context& context);

/// Roughly, from above.
std::uint64_t estimate_hits(const IndexData& index, const Phrase& phrase);

}  // namespace wordwarp::concord
