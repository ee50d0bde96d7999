#pragma once

#include <span>
#include <vector>

#include "concord/query/plan.hpp"
#include "concord/resident/residence.hpp"

namespace wordwarp::concord {

/// Starts a `Job` with the search's size and any obstacle to cards. `hits` gets the estimated hits.
Job search_job(const Plan& plan, double& hits);

/// Finds the hits in corpus order, on the CPU or on the index's cards.
Hits find_all_hits(const Plan& plan, const Hardware& hardware, const Context& context,
                   Execution& execution);

/// How many hits start in each stretch. The stretches may overlap, and come in any order.
std::vector<std::uint64_t> count_hits_in(const Plan& plan, std::span<const base::Stretch> stretches,
                                         const Hardware& hardware, const Context& context,
                                         Execution& execution);

}  // namespace wordwarp::concord
