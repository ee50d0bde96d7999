#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include "io/container.hpp"

namespace wordwarp::concord {

/// An array of integers, stored as one section for each byte: NAME.0 has every integer's lowest
/// byte, NAME.1 the next, and so on for as many as the largest needs. So small numbers take little
/// room, and a later segment may bring larger ones. Any place past the end reads as 0.
class Column {
 public:
  Column() = default;
  /// Version 1 stored whole integers instead, of 64 bits if the name ends in "starts".
  Column(const io::Container& file, const std::string& name);
  /// Reads whole integers of `width` bytes, which start every `stride` bytes.
  Column(std::string_view bytes, std::size_t width, std::size_t stride);

  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// The sections of the lowest one to four bytes. They mean nothing in a column of whole integers.
  [[nodiscard]] std::span<const std::string_view> planes() const {
    return std::span(planes_).first(std::clamp<std::size_t>(width_, 1, 4));
  }

  std::uint64_t operator[](std::uint64_t place) const {
    std::uint64_t value = 0;
    if (stride_ > 0) {
      if (place >= size_) return 0;
      std::memcpy(&value, planes_[0].data() + (place * stride_), sizeof value);
      return value & (UINT64_MAX >> (64 - (8 * width_)));
    }
    for (std::size_t i = 0; i < width_; ++i) {
      if (place < planes_[i].size())
        value |= std::uint64_t{static_cast<unsigned char>(planes_[i][place])} << (8 * i);
    }
    return value;
  }

 private:
  std::array<std::string_view, 8> planes_;
  std::size_t width_ = 0;
  std::size_t stride_ = 0;
  std::uint64_t size_ = 0;
};

/// Strings laid end to end in NAME.text. The column NAME.starts has each one's start, and then the
/// end.
class StoredList {
 public:
  StoredList(const io::Container& file, const std::string& name);

  [[nodiscard]] std::uint64_t size() const { return starts_.size() - (starts_.size() > 0 ? 1 : 0); }
  [[nodiscard]] std::string_view bytes(std::uint64_t number) const;
  /// The same, checked to be UTF-8.
  [[nodiscard]] std::string_view text(std::uint64_t number) const;

  /// The stored offsets and text, neither of which has been checked.
  [[nodiscard]] const Column& starts() const { return starts_; }
  [[nodiscard]] std::string_view all() const { return all_; }

 private:
  const io::Container* file_;
  Column starts_;
  std::string_view all_;
};

}  // namespace wordwarp::concord
