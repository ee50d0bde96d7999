#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "io/descriptor.hpp"

namespace wordwarp::io {

/// An extent as a reader uses it. `size` leaves out the end that a later extent has replaced.
struct SectionExtent {
  std::uint64_t at;
  std::uint64_t size;
  std::string_view stored;
  std::uint64_t file_offset;
  bool is_deflated;
};

/// The extents of a section as one array. Whole pages are mapped from the file side by side, so a
/// large extent costs neither time nor memory. The rest is copied, and gaps are zeros.
class JoinedSection {
 public:
  /// The extents are in order. With no `file` all of them are copied.
  JoinedSection(std::span<const SectionExtent> extents, const Descriptor& file);
  JoinedSection(const JoinedSection&) = delete;
  JoinedSection& operator=(const JoinedSection&) = delete;
  ~JoinedSection();

  /// False if an extent could not be inflated.
  [[nodiscard]] bool is_whole() const { return is_whole_; }
  [[nodiscard]] std::string_view bytes() const { return {memory_, size_}; }
  /// Takes the file's pages out of this process's memory, until they are read again.
  void release() const;

 private:
  /// Readers may load a word that starts at the last byte.
  static constexpr std::size_t kSlack = 64;

  void inflate(const SectionExtent& extent);
  void map_or_copy(const SectionExtent& extent, const Descriptor& file);

  std::uint64_t size_;
  char* memory_;
  bool is_whole_ = true;
  std::vector<std::span<char>> mapped_;
};

}  // namespace wordwarp::io
