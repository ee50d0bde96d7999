#pragma once

#include <functional>
#include <memory>
#include <span>

#include "device/workspace.hpp"
#include "kernels/sort_rows.hpp"
#include "sort/sort.hpp"

namespace wordwarp::sort {

/// What a job may take of the current device's memory, under a cap.
std::uint64_t device_budget(std::uint64_t cap);

/// The workspace has scratch memory for the largest sort that fits in it.
std::unique_ptr<device::Workspace> make_workspace(const Gpu& gpu, std::uint64_t bytes);

/// Runs `work` in the method's workspace, or else in a new one with up to `wanted_bytes`.
void in_workspace(const Method& method, std::uint64_t wanted_bytes,
                  const std::function<void(device::Workspace&)>& work);

/// Returns how many items fit, and throws `device::NoRoom` if not even one does.
std::uint32_t require_room_for(std::uint64_t item_bytes, device::Workspace& space);

/// The bytes that `radix_sort` takes for each row.
inline constexpr std::uint64_t kBytesToSort = 24;

/// Writes a group of the keys of row `order[i]` to `packed[i]`.
using KeyPacker = std::function<void(const kernels::KeyGroup& group, const std::uint32_t* order,
                                     std::uint64_t* packed)>;

/// Queues stable sorts by 64 bits of keys at a time, the least significant first. Returns where on
/// the device the rows' numbers will be.
const std::uint32_t* radix_sort(std::uint32_t rows, std::span<const int> bits,
                                const KeyPacker& pack, device::Workspace& space);

}  // namespace wordwarp::sort
