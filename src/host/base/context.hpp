#pragma once

#include <string_view>

#include "wordwarp/context.hpp"

namespace wordwarp::base {

inline constexpr unsigned kMaxThreads = 4096;

/// The context's thread count, with its default filled in.
unsigned thread_count(const Context& context);

void throw_if_cancelled(const Context& context);

/// Passes progress on, and is a point of cancellation.
void report_progress(const Context& context, const Progress& progress);

void tell(const Context& context, Severity severity, std::string_view message);

}  // namespace wordwarp::base
