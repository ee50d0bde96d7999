#pragma once

#include <cstdint>

namespace wordwarp::kernels {

/// Up to this limit, a choice is exactly the best items. With a higher limit it may hold more.
inline constexpr std::uint64_t kMostChosenExactly = 1024;

/// The device memory that `choose` needs for each item and, if the limit is below the number of
/// items, for each item wanted.
inline constexpr std::uint64_t kBytesToChoose = 9;

/// The numbers of the chosen items, in rising order. The pointers are to device memory.
struct Choice {
  const std::uint32_t* items;
  const std::uint32_t* count;
  /// How many items there were to choose from.
  const std::uint32_t* eligible;
  /// An upper bound on `*count`, which the host knows without waiting for the device.
  std::uint32_t most;
};

/// Which of the chosen items to write out as records, and where.
struct RecordBatch {
  std::uint32_t first;
  std::uint32_t size;
  std::uint64_t* out;
};

}  // namespace wordwarp::kernels
