#include "sort/cuda_sort.hpp"

#include <algorithm>

#include "kernels/primitives.hpp"
#include "sort/odd_even.hpp"

namespace wordwarp::sort {
namespace {

const std::uint32_t* odd_even_sort(const kernels::KeyMatrix& keys, device::Workspace& space,
                                   const Context& context) {
  auto* order = space.take<std::uint32_t>(keys.rows);
  auto* swapped = space.take<std::uint32_t>(1);
  kernels::fill_sequence(order, keys.rows, space.stream());
  drive_odd_even(keys.rows, context, [&](unsigned rounds) {
    for (unsigned phase = 0; phase < 2 * rounds; ++phase) {
      if (phase == 2 * (rounds - 1)) space.stream().zero_at(swapped);
      kernels::swap_neighbours(keys, phase % 2, order, swapped, space.stream());
    }
    bool has_swapped = false;
    space.fetch<std::uint32_t>(swapped, 1, 1, [&](auto seen) { has_swapped = seen[0] != 0; });
    space.wait();
    return has_swapped;
  });
  return order;
}

/// Appends the order of the rows from `order.size()` up to `end`.
void sort_part(const KeySource& keys, std::uint64_t end, SortAlgorithm algorithm,
               device::Workspace& space, const Context& context, Order& order) {
  const device::Workspace::Scope scope(space);
  const std::uint64_t first = order.size();
  const kernels::KeyMatrix matrix{space.send<std::uint32_t>(fetch_all(keys, first, end, context)),
                                  static_cast<std::uint32_t>(end - first),
                                  static_cast<std::uint32_t>(keys.bits().size())};
  const auto pack = [&](const kernels::KeyGroup& group, const std::uint32_t* rows,
                        std::uint64_t* packed) {
    kernels::pack_keys(matrix, group, rows, packed, space.stream());
  };
  const std::uint32_t* rows = algorithm == SortAlgorithm::kRadix
                                  ? radix_sort(matrix.rows, keys.bits(), pack, space)
                                  : odd_even_sort(matrix, space, context);
  space.fetch<std::uint32_t>(rows, matrix.rows, 1, [&](auto some) {
    for (const std::uint32_t row : some) order.push_back(first + row);
  });
  space.wait();
}

}  // namespace

std::uint64_t device_budget(std::uint64_t cap) {
  // A quarter stays free for the libraries' scratch and for whatever else uses the card.
  return std::min(cap, device::free_memory_bytes() / 4 * 3);
}

std::unique_ptr<device::Workspace> make_workspace(const Gpu& gpu, std::uint64_t bytes) {
  const auto most = [&](std::uint64_t item_bytes) {
    return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(bytes / item_bytes, 1, INT32_MAX));
  };
  return std::make_unique<device::Workspace>(
      gpu, bytes,
      std::max({kernels::select_flagged_scratch_bytes(most(5)),
                kernels::sort_keys_scratch_bytes(most(16)),
                kernels::sort_pairs_scratch_bytes(most(kBytesToSort))}));
}

void in_workspace(const Method& method, std::uint64_t wanted_bytes,
                  const std::function<void(device::Workspace&)>& work) {
  const Gpu gpu = method.gpu.value_or(Gpu{});
  device::use_device(gpu.id);
  if (method.workspace != nullptr) {
    const device::Workspace::Scope scope(*method.workspace);
    work(*method.workspace);
    return;
  }
  constexpr std::uint64_t kPaddingBytes = 16 << 10;
  work(*make_workspace(
      gpu, std::min(wanted_bytes + kPaddingBytes, device_budget(method.gpu_memory_bytes))));
}

std::uint32_t require_room_for(std::uint64_t item_bytes, device::Workspace& space) {
  const std::uint32_t items = space.room_for(item_bytes);
  if (items == 0) space.throw_no_room();
  return items;
}

const std::uint32_t* radix_sort(std::uint32_t rows, std::span<const int> bits,
                                const KeyPacker& pack, device::Workspace& space) {
  kernels::SortBuffers buffers{space.take<std::uint64_t>(rows), space.take<std::uint64_t>(rows),
                               space.take<std::uint32_t>(rows), space.take<std::uint32_t>(rows)};
  kernels::fill_sequence(buffers.values, rows, space.stream());
  for (std::size_t end = bits.size(); end > 0;) {
    kernels::KeyGroup group{};
    int used = 0;
    while (end > 0 && group.count < kernels::kMostKeysInGroup && used + bits[end - 1] <= 64) {
      group.shifts |= static_cast<std::uint64_t>(used) << (8 * group.count++);
      used += bits[--end];
    }
    group.last = static_cast<std::uint32_t>(end) + group.count - 1;
    pack(group, buffers.values, buffers.keys);
    kernels::sort_pairs(buffers, rows, used, space.scratch(), space.stream());
  }
  return buffers.values;
}

Order sort_on_gpu(const KeySource& keys, const Method& method, const Context& context) {
  const std::uint64_t row_bytes = (4 * keys.bits().size()) + kBytesToSort;
  Order order;
  order.reserve(keys.rows());
  std::vector<std::uint64_t> ends;
  in_workspace(method, keys.rows() * row_bytes, [&](device::Workspace& space) {
    while (order.size() < keys.rows()) {
      ends.push_back(std::min(keys.rows(), order.size() + require_room_for(row_bytes, space)));
      sort_part(keys, ends.back(), method.algorithm, space, context, order);
    }
  });
  merge_runs(keys, order, ends, context);
  return order;
}

}  // namespace wordwarp::sort
