#include "sync/nccl.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::sync {
namespace {

[[noreturn]] void throw_missing() {
  throw DeviceError("this build found no nccl.h; install NCCL and build again");
}

}  // namespace

DeviceGroup::DeviceGroup(std::span<const int> /*devices*/) { throw_missing(); }

void DeviceGroup::sum(std::span<const Member> /*members*/, std::size_t /*count*/) const {
  throw_missing();
}

void DeviceGroup::wait_for(const device::Event& /*summed*/) { throw_missing(); }

void DeviceGroup::abort() noexcept { communicators_.clear(); }

}  // namespace wordwarp::sync
