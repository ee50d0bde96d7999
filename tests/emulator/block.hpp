#pragma once

#include <cstddef>
#include <span>

#include "emulator/intrinsics.hpp"

namespace wordwarp::emulator {

struct Kernel {
  Grid grid;
  int device;
  void (*run)(const void*);
  std::span<const std::byte> call;
};

/// Runs the blocks one after another, each thread of a block as a fiber.
void run_kernel(const Kernel& kernel);

/// Faults unless the running CUDA thread, if there is one, may make this access.
void check_access(const void* address, std::size_t bytes, std::size_t alignment, bool write);

/// How many have been checked so far.
std::uint64_t accesses();

}  // namespace wordwarp::emulator
