#include "sort/cuda_sort.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "device/choose.hpp"
#include "kernels/primitives.hpp"
#include "kernels/sort_rows.hpp"
#include "sort/odd_even.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::sort {
namespace {

using device::Buffer;
using Rows = std::vector<std::uint32_t>;

/// Stable sorts by 64 bits of keys at a time, the least significant first.
Rows radix_sort(const kernels::KeyMatrix& keys, std::span<const int> bits,
                const device::Stream& stream) {
  const std::array packed{Buffer<std::uint64_t>(keys.rows), Buffer<std::uint64_t>(keys.rows)};
  const std::array order{Buffer<std::uint32_t>(keys.rows), Buffer<std::uint32_t>(keys.rows)};
  kernels::SortBuffers buffers{packed[0].data(), packed[1].data(), order[0].data(),
                               order[1].data()};
  const Buffer<std::byte> scratch(kernels::sort_pairs_scratch_bytes(keys.rows));
  Rows rows(keys.rows);
  const device::Finisher finisher(stream);

  kernels::fill_sequence(buffers.values, keys.rows, stream);
  for (std::size_t end = bits.size(); end > 0;) {
    kernels::KeyGroup group{};
    int used = 0;
    while (end > 0 && group.count < kernels::kMostKeysInGroup && used + bits[end - 1] <= 64) {
      group.shifts |= static_cast<std::uint64_t>(used) << (8 * group.count++);
      used += bits[--end];
    }
    group.last = static_cast<std::uint32_t>(end) + group.count - 1;
    kernels::pack_keys(keys, group, buffers.values, buffers.keys, stream);
    kernels::sort_pairs(buffers, keys.rows, used, scratch, stream);
  }
  stream.download<std::uint32_t>(order[buffers.values == order[0].data() ? 0 : 1], rows);
  stream.synchronize();
  return rows;
}

Rows odd_even_sort(const kernels::KeyMatrix& keys, const device::Stream& stream,
                   const Context& context) {
  const Buffer<std::uint32_t> order(keys.rows);
  const Buffer<std::uint32_t> swapped(1);
  const device::PinnedBuffer<std::uint32_t> seen(1);
  Rows rows(keys.rows);
  const device::Finisher finisher(stream);

  kernels::fill_sequence(order.data(), keys.rows, stream);
  drive_odd_even(keys.rows, context, [&](unsigned rounds) {
    for (unsigned phase = 0; phase < 2 * rounds; ++phase) {
      if (phase == 2 * (rounds - 1)) stream.zero(swapped);
      kernels::swap_neighbours(keys, phase % 2, order.data(), swapped.data(), stream);
    }
    stream.download(swapped, seen.span());
    stream.synchronize();
    return *seen.data() != 0;
  });
  stream.download<std::uint32_t>(order, rows);
  stream.synchronize();
  return rows;
}

}  // namespace

std::uint64_t items_per_piece(const Method& method, std::uint64_t fixed_bytes,
                              std::uint64_t item_bytes) {
  const Gpu gpu = method.gpu.value_or(Gpu{});
  device::use_device(gpu.id);
  // A quarter stays free for the libraries' scratch and the allocator's rounding.
  const std::uint64_t budget =
      std::min(method.gpu_memory_bytes, device::free_memory_bytes() / 4 * 3);
  if (budget < fixed_bytes + item_bytes) {
    throw MemoryError(fmt::format(
        "the job needs at least {} and {} has {} to give; use --backend cpu",
        format_bytes(fixed_bytes + item_bytes), device::describe(gpu), format_bytes(budget)));
  }
  constexpr std::uint64_t kMostItems = std::uint64_t{1} << 29;  // CUB's counts are ints.
  return std::min(kMostItems, (budget - fixed_bytes) / item_bytes);
}

void sort_on_device(const Buffer<std::uint32_t>& values, std::span<const int> bits,
                    SortAlgorithm algorithm, const device::Stream& stream, const Context& context,
                    Order& order) {
  const kernels::KeyMatrix keys{values.data(),
                                static_cast<std::uint32_t>(values.size() / bits.size()),
                                static_cast<std::uint32_t>(bits.size())};
  const Rows rows = algorithm == SortAlgorithm::kRadix ? radix_sort(keys, bits, stream)
                                                       : odd_even_sort(keys, stream, context);
  const std::uint64_t first = order.size();
  order.resize(first + rows.size());
  std::ranges::transform(rows, order.data() + first,
                         [&](std::uint32_t row) { return first + row; });
}

Order sort_on_gpu(const KeySource& keys, const Method& method, const Context& context) {
  const std::uint64_t piece = items_per_piece(method, 0, device_bytes_per_row(keys.bits().size()));
  const device::Stream stream;
  Order order;
  std::vector<std::uint64_t> ends;
  while (order.size() < keys.rows()) {
    const std::vector<std::uint32_t> on_host =
        fetch_all(keys, order.size(), std::min(keys.rows(), order.size() + piece), context);
    const Buffer<std::uint32_t> values(on_host.size());
    const device::Finisher finisher(stream);
    stream.upload<std::uint32_t>(on_host, values);
    sort_on_device(values, keys.bits(), method.algorithm, stream, context, order);
    ends.push_back(order.size());
  }
  merge_runs(keys, order, ends, context);
  return order;
}

}  // namespace wordwarp::sort
