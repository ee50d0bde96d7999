#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace wordwarp::base {

/// Strings laid end to end, at eight bytes each beyond their text.
class WordList {
 public:
  WordList() = default;
  /// Rebuilds a list from its `text()` and `offsets()`.
  WordList(std::string text, std::vector<std::uint64_t> offsets)
      : text_(std::move(text)), offsets_(std::move(offsets)) {}

  void push_back(std::string_view word) {
    text_.append(word);
    offsets_.push_back(text_.size());
  }
  void clear() {
    text_.clear();
    offsets_.resize(1);
  }
  [[nodiscard]] std::size_t size() const { return offsets_.size() - 1; }
  [[nodiscard]] std::size_t text_bytes() const { return text_.size(); }
  /// The parts, for storing: where each string starts and the last one ends, and all their text.
  [[nodiscard]] const std::vector<std::uint64_t>& offsets() const { return offsets_; }
  [[nodiscard]] std::string_view text() const { return text_; }
  std::string_view operator[](std::size_t index) const {
    return {text_.data() + offsets_[index], offsets_[index + 1] - offsets_[index]};
  }
  bool operator==(const WordList&) const = default;

 private:
  std::string text_;
  std::vector<std::uint64_t> offsets_{0};
};

}  // namespace wordwarp::base
