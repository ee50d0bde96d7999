#pragma once

#include <vector>

#include "concord/hits.hpp"
#include "concord/index_data.hpp"
#include "concord/lines.hpp"
#include "wordwarp/concordance.hpp"

namespace wordwarp::concord {

inline constexpr int kMaxSenses = 100;

/// Groups hits by k-means on the vectors of the words around them.
std::vector<Sense> find_senses(const IndexData& index, const Hits& hits, const Ordering& ordering,
                               const Context& context);

}  // namespace wordwarp::concord
