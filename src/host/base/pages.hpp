#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

namespace wordwarp::base {

/// Zeroed memory straight from the kernel, on huge pages where it grants them. Unlike the heap's,
/// it costs nothing until touched, grows without a copy and is returned when freed.
class Pages {
 public:
  Pages() = default;
  explicit Pages(std::size_t bytes) { resize(bytes); }
  Pages(Pages&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  Pages& operator=(Pages&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Pages();

  /// Keeps the contents, which may move.
  void resize(std::size_t bytes);
  [[nodiscard]] void* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  void* data_ = nullptr;
  std::size_t size_ = 0;
};

/// Gives the system back what the heap holds free, which `Pages` could not otherwise reuse.
void trim_heap();

/// A zeroed, page-aligned array.
template <typename T>
class PageArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  PageArray() = default;
  explicit PageArray(std::size_t count) : pages_(count * sizeof(T)) {}

  void resize(std::size_t count) { pages_.resize(count * sizeof(T)); }
  [[nodiscard]] std::size_t size() const { return pages_.size() / sizeof(T); }
  [[nodiscard]] T* data() { return static_cast<T*>(pages_.data()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(pages_.data()); }
  [[nodiscard]] std::span<T> span() { return {data(), size()}; }
  [[nodiscard]] std::span<const T> span() const { return {data(), size()}; }
  T& operator[](std::size_t index) { return data()[index]; }
  const T& operator[](std::size_t index) const { return data()[index]; }

 private:
  Pages pages_;
};

}  // namespace wordwarp::base
