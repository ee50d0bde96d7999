// Kernels are compiled with -fsanitize=thread and linked against these in place of
// ThreadSanitizer. That makes the compiler report each of a kernel's loads and stores to us.

#include <cstddef>
#include <cstring>

#include "emulator/block.hpp"

using wordwarp::emulator::check_access;

// NOLINTBEGIN(readability-identifier-naming): the compiler's names.
#define WORDWARP_HOOKS(bytes)                                                        \
  void __tsan_read##bytes(void* at) { check_access(at, bytes, bytes, false); }       \
  void __tsan_write##bytes(void* at) { check_access(at, bytes, bytes, true); }       \
  void __tsan_unaligned_read##bytes(void* at) { check_access(at, bytes, 1, false); } \
  void __tsan_unaligned_write##bytes(void* at) { check_access(at, bytes, 1, true); }

extern "C" {
WORDWARP_HOOKS(1)
WORDWARP_HOOKS(2)
WORDWARP_HOOKS(4)
WORDWARP_HOOKS(8)
WORDWARP_HOOKS(16)

void __tsan_read_range(void* at, std::size_t bytes) { check_access(at, bytes, 1, false); }
void __tsan_write_range(void* at, std::size_t bytes) { check_access(at, bytes, 1, true); }

void* __tsan_memset(void* to, int value, std::size_t bytes) {
  check_access(to, bytes, 1, true);
  return std::memset(to, value, bytes);
}
void* __tsan_memmove(void* to, const void* from, std::size_t bytes) {
  check_access(from, bytes, 1, false);
  check_access(to, bytes, 1, true);
  return std::memmove(to, from, bytes);
}
void* __tsan_memcpy(void* to, const void* from, std::size_t bytes) {
  return __tsan_memmove(to, from, bytes);
}

void __tsan_init() {}
void __tsan_func_entry(void* /*caller*/) {}
void __tsan_func_exit() {}
void __tsan_vptr_read(void* /*at*/) {}
void __tsan_vptr_update(void* /*at*/, void* /*value*/) {}
}
// NOLINTEND(readability-identifier-naming)
