#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace wordwarp::emulator {

/// A thread, and how many barriers its block and its warp had passed.
struct Moment {
  unsigned thread = 0;
  std::uint32_t block_barriers = 0;  ///< From 1; 0 means never.
  std::uint32_t warp_barriers = 0;
};

/// A block's shared memory. It finds races whichever way the threads happened to be run.
class SharedMemory {
 public:
  explicit SharedMemory(std::size_t bytes) : lines_((bytes / sizeof(Line)) + 1), uses_(bytes) {}

  [[nodiscard]] char* data() { return reinterpret_cast<char*>(lines_.data()); }
  [[nodiscard]] std::size_t size() const { return uses_.size(); }

  /// What is wrong with this access, or null.
  const char* check(std::size_t offset, std::size_t bytes, bool write, const Moment& now);

 private:
  struct alignas(16) Line {
    std::uint64_t low;
    std::uint64_t high;
  };
  struct Uses {
    Moment write;
    Moment read;
    Moment other_read;  ///< By another thread, with no barrier between it and `read`.
  };

  std::vector<Line> lines_;
  std::vector<Uses> uses_;
};

}  // namespace wordwarp::emulator
