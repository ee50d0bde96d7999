// Two steps towards an `order` that sorts rows by their keys, the first key counting most:
//
//   pack:  packed[i] = the OR over j of key(order[i], last - j) << shift(j)
//   swap:  for each i of one parity, exchange order[i] and order[i + 1] if the first row is greater
//
// Packing prepares a radix sort, with a thread to a row. Swapping is one phase of the odd-even
// sort, with a thread to a pair.

#include "kernels/sort_rows.hpp"

#include "kernels/launch.cuh"

namespace wordwarp::kernels {
namespace {

__device__ __forceinline__ const std::uint32_t* keys_of(const KeyMatrix& matrix,
                                                        std::uint32_t row) {
  return matrix.values + (static_cast<std::uint64_t>(row) * matrix.keys);
}

struct PackArguments {
  KeyMatrix keys;
  KeyGroup group;
  const std::uint32_t* order;
  std::uint64_t* packed;
};

__global__ void pack_kernel(const PackArguments in) {
  const std::uint32_t at = item_of_thread();
  if (at >= in.keys.rows) return;
  const std::uint32_t* keys = keys_of(in.keys, in.order[at]);
  std::uint64_t packed = 0;
  for (std::uint32_t i = 0; i < in.group.count; ++i) {
    packed |= static_cast<std::uint64_t>(keys[in.group.last - i]) << in.group.shift_of(i);
  }
  in.packed[at] = packed;
}

struct SwapArguments {
  KeyMatrix keys;
  unsigned parity;
  std::uint32_t* order;
  std::uint32_t* swapped;
};

__global__ void swap_kernel(const SwapArguments in) {
  const std::uint32_t at = (2 * item_of_thread()) + in.parity;
  if (at + 1 >= in.keys.rows) return;
  const std::uint32_t first = in.order[at];
  const std::uint32_t second = in.order[at + 1];
  const std::uint32_t* a = keys_of(in.keys, first);
  const std::uint32_t* b = keys_of(in.keys, second);
  std::uint32_t key = 0;
  while (key + 1 < in.keys.keys && a[key] == b[key]) ++key;
  if (a[key] <= b[key]) return;
  in.order[at] = second;
  in.order[at + 1] = first;
  *in.swapped = 1;  // All who write it write the same.
}

}  // namespace

void pack_keys(const KeyMatrix& keys, const KeyGroup& group, const std::uint32_t* order,
               std::uint64_t* packed, const device::Stream& stream) {
  launch(pack_kernel, thread_per_item(keys.rows), stream,
         PackArguments{keys, group, order, packed});
}

void swap_neighbours(const KeyMatrix& keys, unsigned parity, std::uint32_t* order,
                     std::uint32_t* swapped, const device::Stream& stream) {
  launch(swap_kernel, thread_per_item((keys.rows + 1) / 2), stream,
         SwapArguments{keys, parity, order, swapped});
}

}  // namespace wordwarp::kernels
