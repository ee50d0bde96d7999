#pragma once

#include "concord/query/plan.hpp"

namespace wordwarp::concord {

/// A dictionary cuts Chinese, Japanese and Thai, and cuts one string in many ways. If the query's
/// words are such a string, this plans a search for the tokens that cover it. Otherwise false.
bool plan_unspaced_string(const Query& query, Plan& plan, const Context& context);

}  // namespace wordwarp::concord
