#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>

#include "io/byte_stream.hpp"

namespace wordwarp::text {

/// A base for byte sources that produce their output a block at a time.
class BlockDecoder : public io::ByteSource {
 public:
  std::size_t read(std::span<char> out) final {
    while (ready_.empty() && !ended_) {
      const std::optional<std::string_view> block = next_block();
      ended_ = !block;
      ready_ = block.value_or("");
    }
    const std::size_t count = std::min(out.size(), ready_.size());
    std::copy_n(ready_.data(), count, out.data());
    ready_.remove_prefix(count);
    return count;
  }

 protected:
  static constexpr std::size_t kBlockBytes = std::size_t{64} << 10;

  /// Returns the next bytes, perhaps none, which stay valid until the next call. At the end it
  /// returns `std::nullopt`.
  virtual std::optional<std::string_view> next_block() = 0;

 private:
  std::string_view ready_;
  bool ended_ = false;
};

}  // namespace wordwarp::text
