// NCCL as its manual describes it for one thread with several devices, and no kinder: a collective
// outside a group, or one that some rank does not match, would hang, and here is a fault. Nothing
// is queued before the group ends.

#include <nccl.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "emulator/fault.hpp"
#include "emulator/library_call.hpp"
#include "emulator/runtime_state.hpp"
#include "emulator/streams.hpp"

struct ncclComm {  // NOLINT(readability-identifier-naming): NVIDIA's name.
  int device;
  std::size_t rank;
  /// Shared by the communicators that were made together; it holds their number.
  std::shared_ptr<std::size_t> clique;
};

namespace wordwarp::emulator {
namespace {

struct Call {
  const float* values;
  float* sum;
  std::size_t count;
  ncclComm_t communicator;
  cudaStream_t stream;
};

std::atomic<std::uint64_t> calls = 0;
std::map<ncclComm_t, std::unique_ptr<ncclComm>> communicators;
thread_local int group_depth = 0;
thread_local std::vector<Call> grouped;

std::uint64_t sums = 0;
ncclResult_t late_error = ncclSuccess;

/// Whether the variable names the sum that is being queued, counted from 1.
bool is_this_sum(const char* variable) {
  const char* number = std::getenv(variable);
  return number != nullptr && number == std::to_string(sums);
}

ncclResult_t create_all(ncclComm_t* handles, int count, const int* devices) {
  if (handles == nullptr || count < 1) return ncclInvalidArgument;
  if (std::getenv("WORDWARP_EMULATED_NCCL_FAILS") != nullptr) return ncclSystemError;
  std::set<int> seen;
  for (int i = 0; i < count; ++i) {
    const int device = devices != nullptr ? devices[i] : i;
    if (device < 0 || device >= device_count()) return ncclUnhandledCudaError;
    if (!seen.insert(device).second) return ncclInvalidUsage;
  }
  const auto clique = std::make_shared<std::size_t>(count);
  for (int i = 0; i < count; ++i) {
    auto owned = std::make_unique<ncclComm>(
        ncclComm{devices != nullptr ? devices[i] : i, static_cast<std::size_t>(i), clique});
    handles[i] = owned.get();
    communicators[handles[i]] = std::move(owned);
  }
  return ncclSuccess;
}

ncclResult_t destroy(ncclComm_t handle) {
  return communicators.erase(handle) == 1 ? ncclSuccess : ncclInvalidArgument;
}

ncclResult_t abort_sums(ncclComm_t handle) {
  const ncclResult_t result = destroy(handle);
  if (communicators.empty()) stop_hanging();
  return result;
}

ncclResult_t get_late_error(ncclComm_t handle, ncclResult_t* error) {
  if (!communicators.contains(handle) || error == nullptr) return ncclInvalidArgument;
  *error = late_error;
  return ncclSuccess;
}

void require_on_device(const void* address, int device) {
  const Allocation* allocation = allocation_near(address);
  if (allocation == nullptr || allocation->device != device)
    fault("NCCL was given memory that is not on its communicator's device");
}

/// Every stream reads its values, waits for all the others to have done so, and writes the sum.
void enqueue_sum(const std::vector<Call>& members) {
  const auto total = std::make_shared<std::vector<float>>(members[0].count);
  ++sums;
  if (is_this_sum("WORDWARP_EMULATED_NCCL_BREAKS")) late_error = ncclSystemError;
  if (is_this_sum("WORDWARP_EMULATED_NCCL_MISCOUNTS")) total->back() = 1;
  Clock all_have_read;
  for (const Call& call : members) {
    enqueue(*call.stream, [=] {
      std::ranges::transform(read_span(call.values, call.count), *total, total->begin(),
                             std::plus());
    });
    merge(all_have_read, call.stream->clock);
  }
  for (const Call& call : members) {
    merge(call.stream->clock, all_have_read);
    enqueue(*call.stream,
            [=] { std::ranges::copy(*total, written_span(call.sum, call.count).begin()); });
    if (late_error != ncclSuccess || is_this_sum("WORDWARP_EMULATED_NCCL_HANGS"))
      hang(*call.stream);
  }
}

void match_and_enqueue(const std::vector<Call>& all) {
  std::map<const void*, std::vector<std::vector<Call>>> by_clique_and_rank;
  for (const Call& call : all) {
    auto& ranks = by_clique_and_rank[call.communicator->clique.get()];
    ranks.resize(*call.communicator->clique);
    ranks[call.communicator->rank].push_back(call);
  }
  for (const auto& [clique, ranks] : by_clique_and_rank) {
    if (std::ranges::any_of(ranks, [&](const auto& own) { return own.size() != ranks[0].size(); }))
      fault("an NCCL collective was not called for every rank, and would hang");
    for (std::size_t i = 0; i < ranks[0].size(); ++i) {
      std::vector<Call> members;
      for (const auto& own : ranks) {
        if (own[i].count != ranks[0][i].count)
          fault("the ranks of an NCCL collective gave different counts");
        members.push_back(own[i]);
      }
      enqueue_sum(members);
    }
  }
}

ncclResult_t start_group() {
  ++group_depth;
  return ncclSuccess;
}

ncclResult_t end_group() {
  if (group_depth == 0) return ncclInvalidUsage;
  if (--group_depth > 0) return ncclSuccess;
  const auto body = [] { return match_and_enqueue(std::exchange(grouped, {})), cudaSuccess; };
  return guarded(body) == cudaSuccess ? ncclSuccess : ncclUnhandledCudaError;
}

ncclResult_t all_reduce(const void* values, void* sum, std::size_t count, ncclDataType_t type,
                        ncclRedOp_t operation, ncclComm_t communicator, cudaStream_t stream) {
  if (!communicators.contains(communicator)) return ncclInvalidArgument;
  if (type != ncclFloat32 || operation != ncclSum) fault("only sums of floats are emulated");
  if (stream == nullptr || stream->device != communicator->device)
    fault("NCCL was given a stream that is not on its communicator's device");
  require_on_device(values, communicator->device);
  require_on_device(sum, communicator->device);
  ++calls;
  start_group();
  grouped.push_back(
      {static_cast<const float*>(values), static_cast<float*>(sum), count, communicator, stream});
  return end_group();
}

const char* describe(ncclResult_t result) {
  return result == ncclSuccess ? "no error" : "emulated error";
}

}  // namespace

std::uint64_t nccl_calls() { return calls; }

void* nccl_function(std::string_view name) {
  const std::map<std::string_view, void*> functions{
      {"ncclCommInitAll", fake_of<decltype(ncclCommInitAll)>(create_all)},
      {"ncclCommDestroy", fake_of<decltype(ncclCommDestroy)>(destroy)},
      {"ncclCommAbort", fake_of<decltype(ncclCommAbort)>(abort_sums)},
      {"ncclCommGetAsyncError", fake_of<decltype(ncclCommGetAsyncError)>(get_late_error)},
      {"ncclGroupStart", fake_of<decltype(ncclGroupStart)>(start_group)},
      {"ncclGroupEnd", fake_of<decltype(ncclGroupEnd)>(end_group)},
      {"ncclAllReduce", fake_of<decltype(ncclAllReduce)>(all_reduce)},
      {"ncclGetErrorString", fake_of<decltype(ncclGetErrorString)>(describe)}};
  return functions.contains(name) ? functions.at(name) : nullptr;
}

}  // namespace wordwarp::emulator
