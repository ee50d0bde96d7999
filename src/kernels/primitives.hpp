#pragma once

#include <cstddef>
#include <cstdint>

#include "device/resources.hpp"

/// Thin wrappers of CUB and Thrust, which only nvcc can compile; the emulator has fakes of them.
/// Pointers are to device memory, counts are below 2^31, and all work is queued on the stream.
namespace wordwarp::kernels {

/// Writes 0, 1, 2 and so on.
void fill_sequence(std::uint32_t* values, std::uint32_t count, const device::Stream& stream);

/// Writes the places of the flags that are set, in order, and how many there are.
std::size_t select_flagged_scratch_bytes(std::uint32_t count);
void select_flagged(const std::uint8_t* flags, std::uint32_t count, std::uint32_t* places,
                    std::uint32_t* selected, const device::Buffer<std::byte>& scratch,
                    const device::Stream& stream);

/// A sort overwrites all four arrays, and may swap the spare pointers with the current ones.
struct SortBuffers {
  std::uint64_t* keys;
  std::uint64_t* spare_keys;
  std::uint32_t* values;
  std::uint32_t* spare_values;
};

/// A stable sort by the keys' low `bits`.
std::size_t sort_pairs_scratch_bytes(std::uint32_t count);
void sort_pairs(SortBuffers& buffers, std::uint32_t count, int bits,
                const device::Buffer<std::byte>& scratch, const device::Stream& stream);

/// The same for keys alone. Returns whichever of the two arrays will hold them.
std::size_t sort_keys_scratch_bytes(std::uint32_t count);
std::uint64_t* sort_keys(std::uint64_t* keys, std::uint64_t* spare, std::uint32_t count, int bits,
                         const device::Buffer<std::byte>& scratch, const device::Stream& stream);

}  // namespace wordwarp::kernels
