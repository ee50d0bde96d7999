#include "base/simd.hpp"

#include <fmt/format.h>
#include <hwy/highway.h>

#include <cstdint>

#include "wordwarp/error.hpp"

namespace wordwarp::base {
namespace {

std::string name_of(std::int64_t target) {
  switch (target) {
    case HWY_AVX3:
      return "avx512";
    case HWY_AVX2:
      return "avx2";
    case HWY_SSE4:
      return "sse4";
    case HWY_NEON:
      return "neon";
    case HWY_EMU128:
    case HWY_SCALAR:
      return "portable";
    default:
      return hwy::TargetName(target);
  }
}

/// Found once, since Highway's own answer narrows when a target is chosen.
const std::vector<std::int64_t>& runnable_targets() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

}  // namespace

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const std::int64_t target : runnable_targets()) names.push_back(name_of(target));
  return names;
}

std::string simd_target() { return name_of(hwy::SupportedAndGeneratedTargets().front()); }

void use_simd_target(std::string_view name) {
  for (const std::int64_t target : runnable_targets()) {
    if (name == "auto" || name == name_of(target)) {
      hwy::DisableTargets(target - 1);  // Lower bits are better targets.
      return;
    }
  }
  throw UsageError(fmt::format("--simd {} is not available on this CPU; choose auto, {}", name,
                               fmt::join(simd_targets(), ", ")));
}

}  // namespace wordwarp::base
