#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "wordwarp/context.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::device {

/// The GPUs that a job should use, in the order named; none means the CPU. `survey` is called only
/// if a GPU is in question, since starting the driver takes time.
std::vector<Gpu> choose_gpus(const Placement& placement, bool repays_start_up,
                             const Context& context,
                             const std::function<GpuSurvey()>& survey = survey_gpus);

inline bool names_devices(const Placement& placement) {
  return placement.all_devices || !placement.devices.empty();
}

/// Whether a job should take a GPU even if the CPU might be faster.
inline bool asks_for_gpu(const Placement& placement) {
  return placement.backend == Backend::kCuda ||
         (placement.backend == Backend::kAuto && names_devices(placement));
}

/// Tells the user, if there are several GPUs, that this job uses only the first.
void note_if_several(const std::vector<Gpu>& gpus, const Context& context);

/// A GPU's name for messages, such as "device 0, NVIDIA H100".
std::string describe(const Gpu& gpu);

}  // namespace wordwarp::device
