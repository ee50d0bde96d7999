#pragma once

#include <span>
#include <vector>

#include "concord/query/plan.hpp"
#include "concord/resident/residence.hpp"

namespace wordwarp::concord {

/// The start of a job that searches: the search's size, and any reason why cards cannot do it.
/// `hits` gets an estimate of those.
Job search_job(const Plan& plan, double& hits);

/// In corpus order, from the CPU or from the index's cards.
Hits find_all_hits(const Plan& plan, const Hardware& hardware, const Context& context,
                   Execution& execution);

/// How many hits start in each stretch. The stretches may overlap, and come in any order.
std::vector<std::uint64_t> count_hits_in(const Plan& plan, std::span<const base::Stretch> stretches,
                                         const Hardware& hardware, const Context& context,
                                         Execution& execution);

}  // namespace wordwarp::concord
