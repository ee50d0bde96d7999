#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>

#include "device/costs.hpp"
#include "sort/keys.hpp"
#include "wordwarp/concordance.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::device {
class Workspace;
}

namespace wordwarp::sort {

struct Method {
  SortAlgorithm algorithm = SortAlgorithm::kRadix;
  /// None means the CPU.
  std::optional<Gpu> gpu;
  /// A cap on GPU memory, beside that of what is free. A larger job is done in parts, which are
  /// merged.
  std::uint64_t gpu_memory_bytes = std::numeric_limits<std::uint64_t>::max();
  /// A workspace on that GPU, which replaces the cap. With none, each sort allocates its own.
  device::Workspace* workspace = nullptr;
};

/// For sorts that need no index. Gives `method` the GPU that suits a job of that size, if any, and
/// runs `work` by it. Under `auto` the CPU takes over from a GPU that fails.
Execution run_placed(const Placement& placement, Method method, const device::JobSize& size,
                     const Context& context, const std::function<void(const Method&)>& work);

/// Returns the first `limit` rows in order. Every method gives the same order.
Order sort_rows(const KeySource& keys, const Method& method, std::uint64_t limit,
                const Context& context);

/// `method.gpu` must be set.
Order sort_on_gpu(const KeySource& keys, const Method& method, const Context& context);

}  // namespace wordwarp::sort
