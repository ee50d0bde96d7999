#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

/// Integers in 1 to 9 bytes. The first byte's low zeros tell the length, so that neither writing
/// nor reading loops. Both may touch `kLongestVarint` bytes, whatever the length, and both return
/// the address after the integer.
namespace wordwarp::base {

inline constexpr std::size_t kLongestVarint = 9;

inline char* put_varint(std::uint64_t value, char* out) {
  const auto more = static_cast<unsigned>(std::bit_width(value | 1) - 1) / 7;
  if (more >= 8) {
    *out = 0;
    std::memcpy(out + 1, &value, sizeof value);
    return out + kLongestVarint;
  }
  const std::uint64_t marked = ((value << 1) | 1) << more;
  std::memcpy(out, &marked, sizeof marked);
  return out + more + 1;
}

inline const char* get_varint(const char* in, std::uint64_t& value) {
  if (*in == 0) {
    std::memcpy(&value, in + 1, sizeof value);
    return in + kLongestVarint;
  }
  std::uint64_t marked = 0;
  std::memcpy(&marked, in, sizeof marked);
  const int length = std::countr_zero(marked) + 1;
  value = (marked & (UINT64_MAX >> (64 - (8 * length)))) >> length;
  return in + length;
}

}  // namespace wordwarp::base
