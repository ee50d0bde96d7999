#include "sync/nccl.hpp"

#include <fmt/core.h>
#include <nccl.h>

#include "device/shared_library.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::sync {
namespace {

struct Functions {
  Functions() {
    const device::SharedLibrary library("NCCL", fmt::format("libnccl.so.{}", NCCL_MAJOR),
                                        "WORDWARP_NCCL", "use one GPU");
    library.find("ncclCommInitAll", create_all);
    library.find("ncclCommDestroy", destroy);
    library.find("ncclGroupStart", start_group);
    library.find("ncclGroupEnd", end_group);
    library.find("ncclAllReduce", all_reduce);
    library.find("ncclGetErrorString", describe);
  }

  decltype(&ncclCommInitAll) create_all = nullptr;
  decltype(&ncclCommDestroy) destroy = nullptr;
  decltype(&ncclGroupStart) start_group = nullptr;
  decltype(&ncclGroupEnd) end_group = nullptr;
  decltype(&ncclAllReduce) all_reduce = nullptr;
  decltype(&ncclGetErrorString) describe = nullptr;
};

const Functions& nccl() {
  static const Functions functions;
  return functions;
}

void check_result(ncclResult_t result, std::string_view doing) {
  if (result == ncclSuccess) return;
  throw DeviceError(fmt::format("NCCL failed while {}: {}; NCCL_DEBUG=WARN makes it say more",
                                doing, nccl().describe(result)));
}

}  // namespace

DeviceGroup::DeviceGroup(std::span<const int> devices) {
  std::vector<ncclComm_t> handles(devices.size());
  communicators_.reserve(devices.size());
  check_result(nccl().create_all(handles.data(), static_cast<int>(devices.size()), devices.data()),
               "starting");
  for (ncclComm_t handle : handles)
    communicators_.emplace_back(handle, [](ncclComm_t used) { nccl().destroy(used); });
}

void DeviceGroup::sum(std::span<const Member> members, std::size_t count) const {
  check_result(nccl().start_group(), "summing");
  ncclResult_t result = ncclSuccess;
  for (std::size_t i = 0; i < members.size() && result == ncclSuccess; ++i) {
    result = nccl().all_reduce(members[i].values, members[i].sum, count, ncclFloat32, ncclSum,
                               communicators_[i].get(), members[i].stream->handle());
  }
  // A group must be closed even after a call in it has failed.
  const ncclResult_t at_end = nccl().end_group();
  check_result(result != ncclSuccess ? result : at_end, "summing");
}

}  // namespace wordwarp::sync
