#include "kernels/tally.hpp"
#include "sort/cuda_outlet.hpp"
#include "sort/cuda_sort.hpp"
#include "sort/tally.hpp"

namespace wordwarp::sort {
namespace {

/// The device memory that a key needs, including its part of the outlet.
std::uint64_t bytes_per_key(const KeyShape& shape) {
  return (17 * shape.words) + kernels::kBytesToTally + 2;
}

}  // namespace

std::uint64_t most_keys_on_gpu(const KeyShape& shape, const Method& method) {
  device::use_device(method.gpu.value_or(Gpu{}).id);
  const std::uint64_t bytes = method.workspace != nullptr ? method.workspace->free_bytes()
                                                          : device_budget(method.gpu_memory_bytes);
  constexpr std::uint64_t kMostKeys = std::uint64_t{1} << 30;
  // An eighth is left for the padding of the arrays.
  return std::clamp<std::uint64_t>(bytes / 8 * 7 / bytes_per_key(shape), 1, kMostKeys);
}

void tally_on_gpu(std::span<const std::uint64_t> keys, const TallyJob& job, const Method& method,
                  const TallySink& sink) {
  const auto count = static_cast<std::uint32_t>(keys.size() / job.shape.words);
  in_workspace(method, count * bytes_per_key(job.shape), [&](device::Workspace& space) {
    const Outlet outlet(space, job.shape.words + base::kTallyWords);
    const kernels::Tally tally =
        kernels::tally(space.send(keys), space.take<std::uint64_t>(keys.size()), count, job, space);
    const kernels::Choice all = kernels::choose_records(tally, {}, space);
    outlet.fetch(
        all, [&](const auto& batch) { kernels::write_records(tally, all, batch, space); }, sink);
    space.wait();
  });
}

}  // namespace wordwarp::sort
