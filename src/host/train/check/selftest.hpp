#pragma once

#include <span>

#include "base/check_result.hpp"
#include "wordwarp/context.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::training {

/// Checks each SIMD kernel that this CPU can run against the portable one.
void check_cpu_kernels(const base::CheckSink& sink);

/// Checks each kernel against the CPU, and then whole runs with as many windows in flight as
/// run/staleness.hpp allows.
void check_gpu_kernels(const Gpu& gpu, const Context& context, const base::CheckSink& sink);

/// Checks a whole run on all the GPUs together, which merge by NCCL if that is there.
void check_gpu_team(std::span<const Gpu> gpus, const Context& context, const base::CheckSink& sink);

}  // namespace wordwarp::training
