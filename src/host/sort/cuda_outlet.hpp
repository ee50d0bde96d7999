#pragma once

#include <functional>
#include <span>

#include "device/workspace.hpp"
#include "kernels/choose.hpp"

namespace wordwarp::sort {

/// The buffer through which chosen items come back from a GPU, as records of `stride` words.
class Outlet {
 public:
  Outlet(device::Workspace& space, std::size_t stride);

  /// `write` queues the kernel that writes a batch. `receive` gets the records in order, by the end
  /// of the workspace's next wait. The call waits for the count of records, unless they must be
  /// few.
  void fetch(const kernels::Choice& choice,
             const std::function<void(const kernels::RecordBatch&)>& write,
             const std::function<void(std::span<const std::uint64_t>)>& receive) const;

 private:
  device::Workspace* space_;
  std::size_t stride_;
  std::uint32_t capacity_;
  std::uint64_t* records_;
};

}  // namespace wordwarp::sort
