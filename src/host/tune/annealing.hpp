#pragma once

#include <functional>

#include "tune/space.hpp"

namespace wordwarp::tuning {

/// The allowed setting of least cost that simulated annealing meets. Costs should differ by
/// about 1.
Setting anneal(const Space& space, const std::function<double(const Setting&)>& cost);

}  // namespace wordwarp::tuning
