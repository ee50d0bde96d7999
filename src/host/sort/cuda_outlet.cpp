#include "sort/cuda_outlet.hpp"

#include <algorithm>
#include <memory>

namespace wordwarp::sort {

Outlet::Outlet(device::Workspace& space, std::size_t stride)
    : space_(&space),
      stride_(stride),
      capacity_(static_cast<std::uint32_t>(
          (std::min<std::uint64_t>(space.free_bytes() / 32, 16 << 20) / (8 * stride)) + 1)),
      records_(space.take<std::uint64_t>(capacity_ * stride)) {}

void Outlet::fetch(const kernels::Choice& choice,
                   const std::function<void(const kernels::RecordBatch&)>& write,
                   const std::function<void(std::span<const std::uint64_t>)>& receive) const {
  const auto due = std::make_shared<std::uint32_t>();
  space_->fetch<std::uint32_t>(choice.count, 1, 1, [due](auto count) { *due = count[0]; });
  std::uint32_t fetched = choice.most;
  if (fetched > kernels::kMostChosenExactly) {
    space_->wait();
    fetched = *due;
  }
  const auto take = [due, receive, stride = stride_](std::span<const std::uint64_t> words) {
    const auto records = std::min(*due, static_cast<std::uint32_t>(words.size() / stride));
    *due -= records;
    if (records > 0) receive(words.first(records * stride));
  };
  for (std::uint32_t first = 0; first < fetched; first += capacity_) {
    const std::uint32_t size = std::min(capacity_, fetched - first);
    write({first, size, records_});
    space_->fetch<std::uint64_t>(records_, size * stride_, stride_, take);
  }
}

}  // namespace wordwarp::sort
