#pragma once

#include <cstddef>

#include "base/matrix.hpp"

namespace wordwarp::base {

/// Prefetches a cache line and takes ownership of it from other cores. After a plain prefetch the
/// store would have to take it, and between cores with no cache in common that is a second wait as
/// long as one for memory.
[[gnu::always_inline]] inline void prefetch_to_write(const float* line) {
#ifdef __x86_64__
  asm volatile("prefetchw %0" : : "m"(*line));  // GCC emits it only for newer targets.
#else
  __builtin_prefetch(line, 1);
#endif
}

[[gnu::always_inline]] inline void prefetch_row_to_write(const float* row, std::size_t columns) {
  for (std::size_t j = 0; j < columns; j += Matrix::kLineFloats) prefetch_to_write(row + j);
}

[[gnu::always_inline]] inline void prefetch_row(const float* row, std::size_t columns) {
  for (std::size_t j = 0; j < columns; j += Matrix::kLineFloats) __builtin_prefetch(row + j);
}

}  // namespace wordwarp::base
