#pragma once

#include "concord/query/plan.hpp"

namespace wordwarp::concord {

/// Chinese, Japanese and Thai are tokenised by a dictionary, which may cut one string in many ways.
/// If the query is such a string, this plans a search for any tokens that cover it and returns
/// true.
bool plan_unspaced_string(const Query& query, Plan& plan, const Context& context);

}  // namespace wordwarp::concord
