#include "base/simd.hpp"

#include <fmt/format.h>

#include <cstdint>

#include "wordwarp/error.hpp"
#include "wordwarp/machine.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace wordwarp::base::HWY_NAMESPACE {

/// This is dispatched as every SIMD kernel is, so it shows which target really runs.
std::int64_t running_target() { return HWY_TARGET; }

}  // namespace wordwarp::base::HWY_NAMESPACE

#if HWY_ONCE
namespace wordwarp {
namespace base {
namespace {

HWY_EXPORT(running_target);

std::string target_name(std::int64_t target) {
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

constexpr std::string_view kBf16 = "avx512bf16";

/// Only AMD's cores are known to issue bfloat16 dot products as fast as single-precision ones.
bool has_fast_bf16() {
#ifdef __x86_64__
  return runnable_targets().front() == HWY_AVX3 && __builtin_cpu_is("amd") &&
         __builtin_cpu_supports("avx512bf16");
#else
  return false;
#endif
}

std::string running_target_name() { return target_name(HWY_DYNAMIC_DISPATCH(running_target)()); }

bool allows_bf16 = true;

}  // namespace

bool simd_uses_bf16() { return allows_bf16 && has_fast_bf16(); }

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  if (has_fast_bf16()) names.emplace_back(kBf16);
  for (const std::int64_t target : runnable_targets()) names.push_back(target_name(target));
  return names;
}

}  // namespace base

std::string simd_target() {
  return base::simd_uses_bf16() ? std::string(base::kBf16) : base::running_target_name();
}

void use_simd_target(std::string_view name) {
  const bool best = name == "auto" || (name == base::kBf16 && base::has_fast_bf16());
  for (const std::int64_t target : base::runnable_targets()) {
    if (best || name == base::target_name(target)) {
      base::allows_bf16 = best;
      // Lower bits are better targets. Highway 1.0 undoes `DisableTargets` whenever it is asked
      // which targets there are, and does not undo this.
      hwy::SetSupportedTargetsForTest(0);
      hwy::SetSupportedTargetsForTest(hwy::SupportedTargets() & ~(target - 1));
      return;
    }
  }
  throw UsageError(fmt::format("--simd {} is not available on this CPU; choose auto, {}", name,
                               fmt::join(base::simd_targets(), ", ")));
}

}  // namespace wordwarp
#endif
