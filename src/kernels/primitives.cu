// Three steps that CUB and Thrust divide among threads in their own way:
//
//   fill_sequence:   values[i] = i
//   select_flagged:  the i with flags[i] != 0, in rising order
//   sort_*:          a stable radix sort by the keys' low bits

#include "kernels/primitives.hpp"

#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sequence.h>
#include <thrust/system_error.h>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>

namespace wordwarp::kernels {
namespace {

// With no scratch, CUB does no work and sets `bytes` to what it needs.

void select(void* scratch, std::size_t& bytes, const std::uint8_t* flags, std::uint32_t count,
            std::uint32_t* places, std::uint32_t* selected, cudaStream_t stream) {
  device::check(
      cub::DeviceSelect::Flagged(scratch, bytes, thrust::counting_iterator<std::uint32_t>(0), flags,
                                 places, selected, static_cast<int>(count), stream),
      "collecting hits");
}

void sort(void* scratch, std::size_t& bytes, SortBuffers& buffers, std::uint32_t count, int bits,
          cudaStream_t stream) {
  cub::DoubleBuffer<std::uint64_t> keys(buffers.keys, buffers.spare_keys);
  cub::DoubleBuffer<std::uint32_t> values(buffers.values, buffers.spare_values);
  device::check(cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, values,
                                                static_cast<int>(count), 0, bits, stream),
                "sorting");
  buffers = {keys.Current(), keys.Alternate(), values.Current(), values.Alternate()};
}

std::uint64_t* sort(void* scratch, std::size_t& bytes, std::uint64_t* keys, std::uint64_t* spare,
                    std::uint32_t count, int bits, cudaStream_t stream) {
  cub::DoubleBuffer<std::uint64_t> both(keys, spare);
  device::check(cub::DeviceRadixSort::SortKeys(scratch, bytes, both, static_cast<int>(count), 0,
                                               bits, stream),
                "sorting");
  return both.Current();
}

}  // namespace

void fill_sequence(std::uint32_t* values, std::uint32_t count, const device::Stream& stream) {
  try {
    thrust::sequence(thrust::cuda::par_nosync.on(stream.handle()), values, values + count);
  } catch (const thrust::system_error& error) {
    device::check(error.code().value(), "numbering rows");
  }
}

std::size_t select_flagged_scratch_bytes(std::uint32_t count) {
  std::size_t bytes = 0;
  select(nullptr, bytes, nullptr, count, nullptr, nullptr, nullptr);
  return bytes;
}

void select_flagged(const std::uint8_t* flags, std::uint32_t count, std::uint32_t* places,
                    std::uint32_t* selected, const device::Buffer<std::byte>& scratch,
                    const device::Stream& stream) {
  std::size_t bytes = scratch.size();
  select(scratch.data(), bytes, flags, count, places, selected, stream.handle());
}

std::size_t sort_pairs_scratch_bytes(std::uint32_t count) {
  std::size_t bytes = 0;
  SortBuffers none{};
  sort(nullptr, bytes, none, count, 64, nullptr);
  return bytes;
}

void sort_pairs(SortBuffers& buffers, std::uint32_t count, int bits,
                const device::Buffer<std::byte>& scratch, const device::Stream& stream) {
  std::size_t bytes = scratch.size();
  sort(scratch.data(), bytes, buffers, count, bits, stream.handle());
}

std::size_t sort_keys_scratch_bytes(std::uint32_t count) {
  std::size_t bytes = 0;
  sort(nullptr, bytes, nullptr, nullptr, count, 64, nullptr);
  return bytes;
}

std::uint64_t* sort_keys(std::uint64_t* keys, std::uint64_t* spare, std::uint32_t count, int bits,
                         const device::Buffer<std::byte>& scratch, const device::Stream& stream) {
  std::size_t bytes = scratch.size();
  return sort(scratch.data(), bytes, keys, spare, count, bits, stream.handle());
}

}  // namespace wordwarp::kernels
