#pragma once

#include <span>

#include "base/check_result.hpp"
#include "wordwarp/context.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::training {

/// Each SIMD kernel that this CPU can run, against the portable one.
void check_cpu_kernels(const base::CheckSink& sink);

/// Each kernel against the CPU, then whole runs with as many windows in flight as the rule allows.
void check_gpu_kernels(const Gpu& gpu, const Context& context, const base::CheckSink& sink);

/// A whole run on all of them together, which merges by NCCL if that is there.
void check_gpu_team(std::span<const Gpu> gpus, const Context& context, const base::CheckSink& sink);

}  // namespace wordwarp::training
