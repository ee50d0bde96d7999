#pragma once

#include <ranges>
#include <span>
#include <string_view>

namespace wordwarp::base {

/// The memory of an array of plain values.
template <std::ranges::contiguous_range Values>
std::string_view bytes_of(const Values& values) {
  const std::span all(values);
  return {reinterpret_cast<const char*>(all.data()), all.size_bytes()};
}

template <std::ranges::contiguous_range Values>
std::span<char> writable_bytes_of(Values&& values) {
  const std::span all(std::forward<Values>(values));
  return {reinterpret_cast<char*>(all.data()), all.size_bytes()};
}

/// The reverse of `bytes_of`. The bytes must be aligned for T.
template <typename T>
std::span<const T> values_in(std::string_view bytes) {
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

}  // namespace wordwarp::base
