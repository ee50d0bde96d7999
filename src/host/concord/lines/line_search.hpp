#pragma once

#include "concord/lines/result.hpp"
#include "sort/sort.hpp"
#include "wordwarp/concordance.hpp"

namespace wordwarp::concord {

/// Finds a query's lines and orders them, on the CPU or on the index's cards.
Result search_lines(const Index& index, const Query& query, const Ordering& ordering,
                    const Context& context);

/// The same for a query that has been compiled.
Result search_lines(const Index& index, Plan plan, const Ordering& ordering,
                    const Context& context);

/// Sets the result's order from its lines and its keys.
void sort_lines(const Ordering& ordering, sort::Method method, const Context& context,
                Result& result);

}  // namespace wordwarp::concord
