#pragma once

#include <vector>

#include "concord/index/index_data.hpp"
#include "concord/lines/lines.hpp"
#include "concord/query/hits.hpp"
#include "wordwarp/concordance.hpp"

namespace wordwarp::concord {

inline constexpr int kMaxSenses = 100;

/// Groups hits by k-means on the vectors of the words around them.
std::vector<Sense> find_senses(const IndexData& index, const Hits& hits, const Ordering& ordering,
                               const Context& context);

}  // namespace wordwarp::concord
