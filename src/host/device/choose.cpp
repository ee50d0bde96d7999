#include "device/choose.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "wordwarp/devices.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp {
namespace device {
namespace {

std::vector<Gpu> named_gpus(const std::vector<int>& ids, const std::vector<Gpu>& present) {
  if (ids.empty() || present.empty()) return present;
  std::vector<Gpu> named;
  for (const int id : ids) {
    const auto found = std::ranges::find(present, id, &Gpu::id);
    if (found == present.end()) {
      std::vector<std::string> names(present.size());
      std::ranges::transform(present, names.begin(), describe);
      throw UsageError(
          fmt::format("--devices names {}, and this machine has: {}", id, fmt::join(names, "; ")));
    }
    named.push_back(*found);
  }
  return named;
}

/// The usable GPUs among those named, and what is wrong with the first of the others.
std::pair<std::vector<Gpu>, std::string> sift(const Placement& placement, const GpuSurvey& survey) {
  std::vector<Gpu> usable;
  std::string obstacle = survey.obstacle;
  for (const Gpu& gpu : named_gpus(placement.devices, survey.gpus)) {
    if (gpu.obstacle.empty()) {
      usable.push_back(gpu);
    } else if (obstacle.empty()) {
      obstacle = fmt::format("{}: {}", describe(gpu), gpu.obstacle);
    }
  }
  return {usable, obstacle};
}

}  // namespace

void note_if_several(const std::vector<Gpu>& gpus, const Context& context) {
  if (gpus.size() < 2) return;
  tell(context, Severity::kNote, "this job uses one GPU, the first named: " + describe(gpus[0]));
}

std::string describe(const Gpu& gpu) { return fmt::format("device {}, {}", gpu.id, gpu.name); }

std::vector<Gpu> choose_gpus(const Placement& placement, bool repays_start_up,
                             const Context& context, const std::function<GpuSurvey()>& survey) {
  const bool named = names_devices(placement);
  for (const int id : placement.devices) {
    if (std::ranges::count(placement.devices, id) > 1) {
      throw UsageError(fmt::format("--devices names {} twice", id));
    }
  }
  if (placement.backend == Backend::kCpu) {
    if (named) tell(context, Severity::kNote, "--devices is ignored with --backend cpu");
    return {};
  }
  if (placement.backend == Backend::kAuto && !named && !repays_start_up) return {};

  const GpuSurvey found = survey();
  auto [usable, obstacle] = sift(placement, found);
  if (!usable.empty()) {
    if (!named) usable.resize(1);
    if (named && !obstacle.empty()) tell(context, Severity::kNote, "left out " + obstacle);
    return usable;
  }
  if (placement.backend == Backend::kCuda) {
    throw DeviceError("--backend cuda found no usable GPU: " + obstacle);
  }
  // Someone who has a driver and a card expects them to be used.
  if (named || !found.software.empty()) {
    tell(context, Severity::kNote, "running on the CPU, as no GPU is usable: " + obstacle);
  }
  return {};
}

}  // namespace device

std::optional<std::string> why_no_gpu(const Placement& placement) {
  const auto [usable, obstacle] = device::sift(placement, survey_gpus());
  if (!usable.empty()) return std::nullopt;
  return obstacle;
}

}  // namespace wordwarp
