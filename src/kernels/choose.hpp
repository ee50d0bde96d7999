#pragma once

#include <cstdint>

namespace wordwarp::kernels {

/// Up to this limit, a choice is exactly the best items. Past it, it holds them and more.
inline constexpr std::uint64_t kMostChosenExactly = 1024;

/// What `choose` takes for each item, and for each unit of a limit that is less than their number.
inline constexpr std::uint64_t kBytesToChoose = 9;

/// Some items, by their rising numbers. The pointers are to device memory.
struct Choice {
  const std::uint32_t* items;
  const std::uint32_t* count;
  /// How many items there were to choose from.
  const std::uint32_t* eligible;
  /// The count is at most this, which the host knows without waiting.
  std::uint32_t most;
};

/// Which of the chosen to write out as records, and where.
struct RecordBatch {
  std::uint32_t first;
  std::uint32_t size;
  std::uint64_t* out;
};

}  // namespace wordwarp::kernels
