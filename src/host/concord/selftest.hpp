#pragma once

#include "base/check_result.hpp"
#include "wordwarp/context.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::concord {

/// Searches and sorts made-up text with every kernel, against the CPU.
void check_gpu_kernels(const Gpu& gpu, const Context& context, const base::CheckSink& sink);

}  // namespace wordwarp::concord
