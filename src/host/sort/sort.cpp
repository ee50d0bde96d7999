#include "sort/sort.hpp"

#include <algorithm>

#include "device/choose.hpp"
#include "sort/odd_even.hpp"
#include "sort/packed_sort.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::sort {

std::string run_placed(const Placement& placement, Method method, std::uint64_t rows,
                       const Context& context, const std::function<void(const Method&)>& work) {
  // About what a thread sorts while a GPU starts.
  constexpr std::uint64_t kRowsPerThread = 20'000'000;
  const std::vector<Gpu> gpus =
      device::choose_gpus(placement, rows > kRowsPerThread * thread_count(context), context);
  if (!gpus.empty()) {
    device::note_if_several(gpus, context);
    try {
      method.gpu = gpus.front();
      work(method);
      return gpu_backend_name();
    } catch (const Cancelled&) {
      throw;
    } catch (const UsageError&) {
      throw;
    } catch (const Error& error) {
      if (placement.backend == Backend::kCuda) throw;
      tell(context, Severity::kWarning, std::string("running on the CPU: ") + error.what());
    }
  }
  method.gpu.reset();
  work(method);
  return "cpu";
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
