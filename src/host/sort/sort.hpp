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
  /// Beside the limit of what is free. Larger jobs are done in pieces and merged.
  std::uint64_t gpu_memory_bytes = std::numeric_limits<std::uint64_t>::max();
  /// On that GPU, and in place of that limit. With none, each sort allocates its own.
  device::Workspace* workspace = nullptr;
};

/// For sorts that need no index. Gives `method` the GPU that suits a job of that size, if any, and
/// runs `work` by it. Under `auto` the CPU takes over from a GPU that fails.
Execution run_placed(const Placement& placement, Method method, const device::JobSize& size,
                     const Context& context, const std::function<void(const Method&)>& work);

/// The first `limit` rows in order. Every method gives the same.
Order sort_rows(const KeySource& keys, const Method& method, std::uint64_t limit,
                const Context& context);

/// `method.gpu` must be set.
Order sort_on_gpu(const KeySource& keys, const Method& method, const Context& context);

}  // namespace wordwarp::sort
