#pragma once

#include <cstdint>
#include <string_view>

namespace wordwarp::text {

/// A range of bytes in a chunk.
struct Token {
  std::uint32_t begin;
  std::uint32_t end;

  [[nodiscard]] std::string_view in(std::string_view text) const {
    return {text.data() + begin, end - begin};
  }
  bool operator==(const Token&) const = default;
};

inline Token make_token(std::size_t begin, std::size_t end) {
  return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

}  // namespace wordwarp::text
