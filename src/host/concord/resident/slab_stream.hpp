#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/stretch.hpp"
#include "device/resources.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::concord {

/// A part of an index with the same number of bits for each token.
struct TokenColumn {
  std::string name;
  /// The bytes may end before the tokens do, and then the rest count as zero.
  std::string_view bytes;
  unsigned bits = 0;

  /// Includes room for one token more, since the end of the last token is an edge too.
  [[nodiscard]] std::uint64_t bytes_for(std::uint64_t tokens) const {
    return (((tokens + 1) * bits) + 7) / 8;
  }
  /// The first token must start a byte.
  [[nodiscard]] std::string_view stored(base::Stretch tokens) const {
    return bytes.substr(std::min<std::uint64_t>(tokens.begin * bits / 8, bytes.size()),
                        bytes_for(tokens.size()));
  }
};

/// Brings slabs of the columns that a card cannot keep. There are two slots, so one slab is copied
/// while the card works on the one before.
class SlabStream {
 public:
  explicit SlabStream(std::uint64_t slot_bytes) : slots_{Slot(slot_bytes), Slot(slot_bytes)} {}

  static std::uint64_t tokens_that_fit(std::span<const TokenColumn> columns,
                                       std::uint64_t slot_bytes);

  /// Starts the copy of a slab, and returns where on the device each column will be.
  std::vector<const char*> fill(std::uint64_t slab, std::span<const TokenColumn> columns,
                                base::Stretch tokens, const Context& context);

  /// The work on a slab goes into its stream between these two.
  void begin_use(std::uint64_t slab, const device::Stream& work) const;
  void end_use(std::uint64_t slab, const device::Stream& work) const;

 private:
  struct Slot {
    explicit Slot(std::uint64_t bytes) : on_host(bytes), on_device(bytes) {}

    device::PinnedBuffer<char> on_host;
    device::Buffer<char> on_device;
    device::Event filled;
    device::Event used;
  };

  std::array<Slot, 2> slots_;
  device::Stream copies_;
};

}  // namespace wordwarp::concord
