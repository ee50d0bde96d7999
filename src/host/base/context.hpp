#pragma once

#include "wordwarp/context.hpp"

namespace wordwarp::base {

void throw_if_cancelled(const Context& context);

/// Passes progress on, and is a point of cancellation.
void report_progress(const Context& context, const Progress& progress);

}  // namespace wordwarp::base
