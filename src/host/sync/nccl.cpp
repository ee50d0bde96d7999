#include "sync/nccl.hpp"

#include <fmt/core.h>
#include <nccl.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <deque>
#include <thread>

#include "device/shared_library.hpp"
#include "sync/time_limit.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/stopwatch.hpp"

namespace wordwarp::sync {
namespace {

struct Functions {
  Functions() {
    const device::SharedLibrary library("NCCL", fmt::format("libnccl.so.{}", NCCL_MAJOR),
                                        "WORDWARP_NCCL", "use one GPU");
    library.find("ncclCommInitAll", create_all);
    library.find("ncclCommDestroy", destroy);
    library.find("ncclCommAbort", abort);
    library.find("ncclCommGetAsyncError", get_late_error);
    library.find("ncclGroupStart", start_group);
    library.find("ncclGroupEnd", end_group);
    library.find("ncclAllReduce", all_reduce);
    library.find("ncclGetErrorString", describe);
  }

  decltype(&ncclCommInitAll) create_all = nullptr;
  decltype(&ncclCommDestroy) destroy = nullptr;
  decltype(&ncclCommAbort) abort = nullptr;
  decltype(&ncclCommGetAsyncError) get_late_error = nullptr;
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

double seconds_for_sum() { return time_limit("WORDWARP_NCCL_SECONDS"); }

/// One device's part in the trial sum, which is large enough to go the way that real ones do.
struct TrialPart {
  static constexpr std::size_t kValues = std::size_t{1} << 16;

  device::PinnedBuffer<float> on_host{kValues};
  device::Buffer<float> values{kValues};
  device::Buffer<float> sum{kValues};
  device::Event summed;
  device::Stream stream;
};

}  // namespace

DeviceGroup::DeviceGroup(std::span<const int> devices) {
  std::vector<ncclComm_t> handles(devices.size());
  communicators_.reserve(devices.size());
  check_result(nccl().create_all(handles.data(), static_cast<int>(devices.size()), devices.data()),
               "starting");
  for (ncclComm_t handle : handles)
    communicators_.emplace_back(handle, [](ncclComm_t used) { nccl().destroy(used); });
  try_small_sum(devices);
}

void DeviceGroup::try_small_sum(std::span<const int> devices) {
  std::deque<TrialPart> parts;
  std::vector<Member> members;
  for (const int id : devices) {
    device::use_device(id);
    const TrialPart& part = parts.emplace_back();
    std::ranges::fill(part.on_host.span(), static_cast<float>(parts.size()));
    part.stream.upload<float>(part.on_host.span(), part.values);
    members.push_back({part.values.data(), part.sum.data(), &part.stream});
  }
  try {
    sum(members, TrialPart::kValues);
    for (const TrialPart& part : parts) part.stream.record(part.summed);
    for (const TrialPart& part : parts) wait_for(part.summed);
  } catch (const DeviceError&) {
    abort();
    throw;
  }
  const auto expected = static_cast<float>(parts.size() * (parts.size() + 1)) / 2;
  for (const TrialPart& part : parts) {
    part.stream.download(part.sum, part.on_host.span());
    part.stream.synchronize();
    if (std::ranges::count(part.on_host.span(), expected) != TrialPart::kValues)
      throw DeviceError("NCCL got a trial sum wrong; try NCCL_P2P_DISABLE=1");
  }
}

void DeviceGroup::wait_for(const device::Event& summed) {
  const Stopwatch watch;
  while (!summed.has_happened()) {
    for (const auto& communicator : communicators_) {
      ncclResult_t late = ncclSuccess;
      const ncclResult_t result = nccl().get_late_error(communicator.get(), &late);
      if (result == ncclSuccess && late == ncclSuccess) continue;
      abort();
      check_result(result != ncclSuccess ? result : late, "summing");
    }
    if (watch.seconds() > seconds_for_sum()) {
      abort();
      throw DeviceError(fmt::format(
          "NCCL did not finish a sum in {} s, as happens where an IOMMU stands between the GPUs; "
          "try NCCL_P2P_DISABLE=1, or allow longer in WORDWARP_NCCL_SECONDS",
          seconds_for_sum()));
    }
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

void DeviceGroup::abort() noexcept {
  for (auto& communicator : communicators_) nccl().abort(communicator.release());
  communicators_.clear();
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
