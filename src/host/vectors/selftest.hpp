#pragma once

#include "base/check_result.hpp"
#include "wordwarp/context.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::vectors {

/// Checks the GPU's search for neighbours against the CPU's, if cuBLAS is there.
void check_gpu_kernels(const Gpu& gpu, const Context& context, const base::CheckSink& sink);

}  // namespace wordwarp::vectors
