#include "sort/sort.hpp"

#include <algorithm>

#include "device/choose.hpp"
#include "sort/odd_even.hpp"
#include "sort/packed_sort.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::sort {

Execution run_placed(const Placement& placement, Method method, const device::JobSize& size,
                     const Context& context, const std::function<void(const Method&)>& work) {
  const device::Estimate costs{device::seconds_on_cpu(size, thread_count(context)),
                               device::seconds_on_gpus(size, {}), device::seconds_to_start_gpu()};
  const std::vector<Gpu> gpus = device::choose_gpus(placement, costs.favours_gpu(), context);
  std::string reason = costs.describe();
  if (placement.backend == Backend::kCpu) {
    reason = "the CPU was asked for";
  } else if (device::asks_for_gpu(placement)) {
    reason = gpus.empty() ? "no GPU is usable" : "a GPU was asked for";
  }
  const auto give_up = [&](const Error& error) {
    if (placement.backend == Backend::kCuda) throw;
    tell(context, Severity::kNote, "running on the CPU: " + (reason = error.what()));
  };
  if (!gpus.empty()) {
    device::note_if_several(gpus, context);
    try {
      method.gpu = gpus.front();
      work(method);
      return {gpu_backend_name(), reason};
    } catch (const DeviceError& error) {
      give_up(error);
    } catch (const MemoryError& error) {
      give_up(error);
    }
  }
  method.gpu.reset();
  work(method);
  return {.reason = reason};
}

Order sort_rows(const KeySource& keys, const Method& method, std::uint64_t limit,
                const Context& context) {
  if (keys.bits().empty() || (!method.gpu && method.algorithm == SortAlgorithm::kRadix)) {
    return packed_sort(keys, limit, context);
  }
  Order order = method.gpu ? sort_on_gpu(keys, method, context) : odd_even_sort(keys, context);
  order.resize(std::min<std::uint64_t>(limit, order.size()));
  return order;
}

}  // namespace wordwarp::sort
