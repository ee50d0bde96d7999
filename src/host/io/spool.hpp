#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/pages.hpp"
#include "io/descriptor.hpp"

namespace wordwarp::io {

/// Growing storage that lies in memory up to a budget, and in a nameless file beyond it.
class Spool {
 public:
  /// `folder` is as for `temporary_folder`.
  Spool(std::uint64_t memory_budget, std::string folder);
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] bool is_on_disk() const { return static_cast<bool>(file_); }

  void append(std::string_view bytes);
  /// Makes room up to that size, which `overwrite` must fill before it is read.
  void grow_to(std::uint64_t size);
  void read(std::uint64_t offset, std::span<char> out) const;
  /// Replaces bytes that are already there. Other threads may use other bytes meanwhile.
  void overwrite(std::uint64_t offset, std::string_view bytes);
  /// Gives back the memory or the disk of the bytes before `offset`, which are not needed again.
  void discard_before(std::uint64_t offset);

  /// Cuts the contents to `size` and maps them. Nothing may be written afterwards.
  std::string_view seal(std::uint64_t size);
  /// Takes sealed bytes on disk out of this process's memory, until they are read again.
  void release(std::string_view part) const;

 private:
  void move_to_disk();
  [[noreturn]] void fail(int error) const;

  std::uint64_t memory_budget_;
  std::string folder_;
  std::uint64_t size_ = 0;
  std::uint64_t discarded_ = 0;
  base::PageArray<char> memory_;
  Descriptor file_;
  char* mapping_ = nullptr;
};

}  // namespace wordwarp::io
