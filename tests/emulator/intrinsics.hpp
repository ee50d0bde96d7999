#pragma once

#include <driver_types.h>
#include <vector_types.h>

#include <cstddef>
#include <cstdint>

/// What kernels and their launches call.
namespace wordwarp::emulator {

struct Grid {
  unsigned blocks;
  unsigned threads;
  std::size_t shared_bytes;
};

/// Every thread calls `run` with a copy of the `call_bytes` at `call`.
cudaError_t enqueue_kernel(const Grid& grid, cudaStream_t stream, void (*run)(const void*),
                           const void* call, std::size_t call_bytes);

struct Position {
  uint3 thread;
  uint3 block;
  uint3 block_size;
  uint3 grid_size;
};
Position position();

char* shared_memory();

enum class Meeting : std::uint8_t { kBarrier, kBallot, kShuffle };
/// Waits for every lane in the mask. Only `kBarrier` orders memory, as on a GPU.
std::uint64_t meet_warp(Meeting kind, unsigned mask, std::uint64_t value, unsigned source_lane);
void meet_block();

/// Faults unless the running thread may make an atomic change there.
void check_atomic(const void* address, std::size_t bytes);

/// For the loads that work on device memory alone.
void require_global(const void* address);

}  // namespace wordwarp::emulator
