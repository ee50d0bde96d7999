#include "concord/resident/slab_stream.hpp"

#include <cstring>

#include "base/parallel.hpp"

namespace wordwarp::concord {
namespace {

constexpr std::uint64_t kAlignment = 16;

}  // namespace

std::uint64_t SlabStream::tokens_that_fit(std::span<const TokenColumn> columns,
                                          std::uint64_t slot_bytes) {
  std::uint64_t bits = 0;
  for (const TokenColumn& column : columns) bits += column.bits;
  const std::uint64_t padding = std::min(slot_bytes, 2 * kAlignment * columns.size());
  return 8 * (slot_bytes - padding) / bits;
}

std::vector<const char*> SlabStream::fill(std::uint64_t slab, std::span<const TokenColumn> columns,
                                          base::Stretch tokens, const Context& context) {
  const Slot& slot = slots_.at(slab % 2);
  slot.filled.synchronize();
  std::vector<const char*> starts;
  std::uint64_t used = 0;
  for (const TokenColumn& column : columns) {
    const std::string_view stored = column.stored(tokens);
    char* staged = slot.on_host.data() + used;
    // One core copies more slowly than the bus does.
    base::parallel_ranges(stored.size(), std::size_t{1} << 20, thread_count(context),
                          [&](std::size_t begin, std::size_t end) {
                            std::memcpy(staged + begin, &stored[begin], end - begin);
                          });
    const std::uint64_t bytes = column.bytes_for(tokens.size());
    std::fill(staged + stored.size(), staged + bytes, 0);
    starts.push_back(slot.on_device.data() + used);
    used += (bytes + kAlignment - 1) / kAlignment * kAlignment;
  }
  copies_.wait_for(slot.used);
  copies_.upload_bytes(slot.on_device.data(), slot.on_host.data(), used);
  copies_.record(slot.filled);
  return starts;
}

void SlabStream::begin_use(std::uint64_t slab, const device::Stream& work) const {
  work.wait_for(slots_.at(slab % 2).filled);
}

void SlabStream::end_use(std::uint64_t slab, const device::Stream& work) const {
  work.record(slots_.at(slab % 2).used);
}

}  // namespace wordwarp::concord
