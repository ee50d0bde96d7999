#pragma once

#include <string>

#include "concord/query/plan.hpp"

namespace wordwarp::concord {

/// Compiles a query's pattern into the plan. If `containing`, `cut`, `expand` or the like follow,
/// it also searches, and settles the hits.
void compile_with_clauses(const ParsedQuery& parsed, const QueryText& source,
                          const std::string& locale, const Context& context, Plan& plan);

}  // namespace wordwarp::concord
