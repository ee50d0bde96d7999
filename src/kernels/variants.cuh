#pragma once

#include <algorithm>
#include <vector>

#include "kernels/launch.cuh"
#include "kernels/row_part.cuh"

/// A training kernel is compiled for several widths of row. Its warps share nothing, so each is a
/// block of its own.
namespace wordwarp::kernels {

/// The most warps on one multiprocessor. A desktop card's shared memory has room for about 16. On a
/// B200, code compiled for 32 would spill registers.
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

/// Each variant serves the dimensions above those of the one before. `Kernel::of<Width>()` makes
/// it.
template <typename Kernel>
auto tight_variants() {
  return std::vector{
      Kernel::template of<Width<0, 2, 6, 32>>(),  Kernel::template of<Width<2, 3, 6, 32>>(),
      Kernel::template of<Width<3, 4, 6, 32>>(),  Kernel::template of<Width<4, 7, 6, 16>>(),
      Kernel::template of<Width<7, 10, 6, 16>>(), Kernel::template of<Width<10, 16, 6, 8>>(),
      Kernel::template of<Width<16, 32, 3, 8>>(), Kernel::template of<Width<32, 64, 1, 8>>()};
}

/// Fewer variants, with registers to spare, for kernels with more to keep track of.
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
