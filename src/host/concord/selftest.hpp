#pragma once

#include "base/check_result.hpp"
#include "wordwarp/context.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/index.hpp"

namespace wordwarp::concord {

/// Indexes two made-up documents, which are kept small under the emulator.
Index made_up_index(const Context& context);

/// Searches and sorts made-up text with every kernel, against the CPU.
void check_gpu_kernels(const Gpu& gpu, const Context& context, const base::CheckSink& sink);

}  // namespace wordwarp::concord
