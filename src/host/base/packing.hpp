#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/bytes.hpp"
#include "base/word_list.hpp"
#include "wordwarp/error.hpp"

/// Builds a message for another process of the same build, which `Unpacker` reads in the same
/// order. No stored file uses this layout.
namespace wordwarp::base {

class Packer {
 public:
  template <typename Plain>
  Packer& value(const Plain& plain) {
    static_assert(std::is_trivially_copyable_v<Plain>);
    bytes_ += bytes_of(std::span(&plain, 1));
    return *this;
  }
  template <std::ranges::contiguous_range Values>
  Packer& values(const Values& all) {
    value<std::uint64_t>(std::ranges::size(all)).bytes_ += bytes_of(all);
    return *this;
  }
  Packer& words(const WordList& list) { return values(list.offsets()).values(list.text()); }

  [[nodiscard]] std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  template <typename Plain>
  Plain value() {
    Plain plain{};
    std::memcpy(static_cast<void*>(&plain), take(sizeof plain).data(), sizeof plain);
    return plain;
  }
  template <typename Plain>
  std::vector<Plain> values() {
    const std::string_view bytes = take(value<std::uint64_t>() * sizeof(Plain));
    std::vector<Plain> all(bytes.size() / sizeof(Plain));
    bytes.copy(writable_bytes_of(all).data(), bytes.size());
    return all;
  }
  std::string_view text() { return take(value<std::uint64_t>()); }
  WordList words() {
    const auto offsets = values<std::uint64_t>();
    const std::string_view all = text();
    WordList list;
    for (std::size_t i = 1; i < offsets.size(); ++i)
      list.push_back(all.substr(offsets[i - 1], offsets[i] - offsets[i - 1]));
    return list;
  }
  [[nodiscard]] bool is_done() const { return rest_.empty(); }

 private:
  std::string_view take(std::size_t bytes) {
    if (bytes > rest_.size())
      throw Error("another rank sent a short message; run the same build on every node");
    const std::string_view taken = rest_.substr(0, bytes);
    rest_.remove_prefix(bytes);
    return taken;
  }

  std::string_view rest_;
};

}  // namespace wordwarp::base
