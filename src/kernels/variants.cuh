#pragma once

#include <algorithm>
#include <vector>

#include "kernels/launch.cuh"
#include "kernels/row_part.cuh"

/// A training kernel is compiled for several widths of row. Warps never meet, so each is a block.
namespace wordwarp::kernels {

/// On a desktop card's multiprocessor, shared memory has room for about 16; on a B200's, the code
/// for 32 would spill.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900
inline constexpr unsigned kMostResidentWarps = 32;
#elif __CUDA_ARCH__ == 1000
inline constexpr unsigned kMostResidentWarps = 28;
#else
inline constexpr unsigned kMostResidentWarps = 16;
#endif

/// `kWarps` caps a thread's registers: 32 warps leave it 64, and 8 leave it 255.
template <unsigned kFullSlices, unsigned kSlices, unsigned kOutputRows, unsigned kWarps>
struct Width {
  using Row = RowPart<kFullSlices, kSlices>;
  static constexpr unsigned kOutputs = kOutputRows;
  static constexpr unsigned kResidentWarps =
      kWarps < kMostResidentWarps ? kWarps : kMostResidentWarps;
};

template <typename Arguments>
struct Variant {
  void (*kernel)(Arguments);
  unsigned max_dim;
  unsigned outputs;
  unsigned stash_floats;
};

/// Each takes over where the one before ends. `Kernel::of<Width>()` makes a variant.
template <typename Kernel>
auto tight_variants() {
  return std::vector{
      Kernel::template of<Width<0, 2, 6, 32>>(),  Kernel::template of<Width<2, 3, 6, 32>>(),
      Kernel::template of<Width<3, 4, 6, 32>>(),  Kernel::template of<Width<4, 7, 6, 16>>(),
      Kernel::template of<Width<7, 10, 6, 16>>(), Kernel::template of<Width<10, 16, 6, 8>>(),
      Kernel::template of<Width<16, 32, 3, 8>>(), Kernel::template of<Width<32, 64, 1, 8>>()};
}

/// Fewer, with registers to spare, for kernels with more to keep track of.
template <typename Kernel>
auto roomy_variants() {
  return std::vector{
      Kernel::template of<Width<0, 4, 6, 16>>(), Kernel::template of<Width<4, 10, 6, 8>>(),
      Kernel::template of<Width<10, 32, 3, 8>>(), Kernel::template of<Width<32, 64, 1, 8>>()};
}

/// For tiles, whose warps hold inputs and not outputs.
template <typename Kernel>
auto tile_variants() {
  return std::vector{
      Kernel::template of<Width<0, 4, 4, 16>>(), Kernel::template of<Width<4, 10, 4, 8>>(),
      Kernel::template of<Width<10, 32, 2, 8>>(), Kernel::template of<Width<32, 64, 1, 8>>()};
}

template <typename Arguments>
Variant<Arguments> variant_for(const std::vector<Variant<Arguments>>& variants, unsigned dim) {
  return *std::find_if(variants.begin(), variants.end() - 1,
                       [&](const auto& each) { return dim <= each.max_dim; });
}

template <typename Arguments>
unsigned resident_warps(void (*kernel)(Arguments), unsigned shared_bytes) {
  int blocks = 0;
  device::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                    &blocks, reinterpret_cast<const void*>(kernel), kWarpSize, shared_bytes),
                "loading a kernel");
  return blocks;
}

}  // namespace wordwarp::kernels
