#pragma once

#include "base/check_result.hpp"
#include "wordwarp/context.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::tagger {

/// Tags made-up text on the GPU and on the CPU.
void check_gpu_kernels(const Gpu& gpu, const Context& context, const base::CheckSink& sink);

}  // namespace wordwarp::tagger
