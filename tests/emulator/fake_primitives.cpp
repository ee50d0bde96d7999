// CUB and Thrust as their manuals describe them, and no kinder: too little scratch is an error,
// the scratch and the spare buffers end up holding rubbish, and bits out of range are ignored.

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "emulator/fault.hpp"
#include "emulator/library_call.hpp"
#include "kernels/primitives.hpp"

namespace wordwarp::kernels {
namespace {

using emulator::read_span;
using emulator::written_span;

std::size_t scratch_for(std::uint32_t count) { return 256 + (count / 16); }

void enqueue_with_scratch(const device::Buffer<std::byte>& scratch, std::uint32_t count,
                          const device::Stream& stream, const std::function<void()>& work) {
  if (count >= 1U << 31) emulator::fault("a count does not fit CUB's int");
  if (scratch.size() < scratch_for(count)) device::check(cudaErrorInvalidValue, "calling CUB");
  emulator::enqueue_library_call(stream.handle(),
                                 [work, data = scratch.data(), size = scratch.size()] {
                                   std::ranges::fill(written_span(data, size), std::byte{0xEE});
                                   work();
                                 });
}

}  // namespace

void fill_sequence(std::uint32_t* values, std::uint32_t count, const device::Stream& stream) {
  emulator::enqueue_library_call(
      stream.handle(), [=] { std::iota(written_span(values, count).data(), values + count, 0); });
}

std::size_t select_flagged_scratch_bytes(std::uint32_t count) { return scratch_for(count); }

void select_flagged(const std::uint8_t* flags, std::uint32_t count, std::uint32_t* places,
                    std::uint32_t* selected, const device::Buffer<std::byte>& scratch,
                    const device::Stream& stream) {
  enqueue_with_scratch(scratch, count, stream, [=] {
    std::uint32_t& found = written_span(selected, 1)[0] = 0;
    const std::span<const std::uint8_t> all = read_span(flags, count);
    for (std::uint32_t at = 0; at < count; ++at) {
      if (all[at] != 0) written_span(places + found++, 1)[0] = at;
    }
  });
}

std::size_t sort_pairs_scratch_bytes(std::uint32_t count) { return scratch_for(count); }

void sort_pairs(SortBuffers& buffers, std::uint32_t count, int bits,
                const device::Buffer<std::byte>& scratch, const device::Stream& stream) {
  if (bits < 1 || bits > 64) emulator::fault("a radix sort's bit range is outside its keys");
  const SortBuffers from = buffers;
  // As with eight bits a pass, an odd number of passes ends in the other buffers.
  if ((bits + 7) / 8 % 2 == 1)
    buffers = {from.spare_keys, from.keys, from.spare_values, from.values};
  enqueue_with_scratch(scratch, count, stream, [=, to = buffers] {
    std::vector<std::pair<std::uint64_t, std::uint32_t>> pairs(count);
    const auto keys = read_span(from.keys, count);
    const auto values = read_span(from.values, count);
    for (std::size_t i = 0; i < count; ++i) pairs[i] = {keys[i], values[i]};
    std::ranges::stable_sort(pairs, {},
                             [&](const auto& pair) { return pair.first << (64 - bits); });
    std::ranges::fill(written_span(to.spare_keys, count), ~std::uint64_t{0});
    std::ranges::fill(written_span(to.spare_values, count), ~0U);
    std::ranges::transform(pairs, written_span(to.keys, count).begin(),
                           [](auto pair) { return pair.first; });
    std::ranges::transform(pairs, written_span(to.values, count).begin(),
                           [](auto pair) { return pair.second; });
  });
}

std::size_t sort_keys_scratch_bytes(std::uint32_t count) { return scratch_for(count); }

std::uint64_t* sort_keys(std::uint64_t* keys, std::uint64_t* spare, std::uint32_t count, int bits,
                         const device::Buffer<std::byte>& scratch, const device::Stream& stream) {
  if (bits < 1 || bits > 64) emulator::fault("a radix sort's bit range is outside its keys");
  std::uint64_t* const to = (bits + 7) / 8 % 2 == 1 ? spare : keys;
  enqueue_with_scratch(scratch, count, stream, [=] {
    std::vector sorted(read_span(keys, count).data(),
                       static_cast<const std::uint64_t*>(keys) + count);
    std::ranges::stable_sort(sorted, {}, [&](std::uint64_t key) { return key << (64 - bits); });
    std::ranges::fill(written_span(to == keys ? spare : keys, count), ~std::uint64_t{0});
    std::ranges::copy(sorted, written_span(to, count).begin());
  });
  return to;
}

}  // namespace wordwarp::kernels
