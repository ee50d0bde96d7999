#pragma once

#include <cstdint>

#include "concord/query/hits.hpp"
#include "concord/query/plan.hpp"

namespace wordwarp::concord {

/// From each start the shortest match, or the longest, unless it lies inside an earlier one.
Hits find_hits(const Plan& plan, const Context& context);

/// Roughly.
std::uint64_t estimate_hits(const Plan& plan);

}  // namespace wordwarp::concord
