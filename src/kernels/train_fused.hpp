#pragma once

#include <cstdint>
#include <vector>

#include "device/resources.hpp"
#include "kernels/train_arguments.hpp"
#include "train/portable/window_sampler.hpp"

namespace wordwarp::kernels {

/// Which kernel a job needs.
struct FusedKind {
  training::Join join;
  /// Whether the model has no position blocks, no hierarchical softmax and no subwords, and a
  /// window's pairs share their negatives. The kernels for such models need half the registers.
  bool is_plain;
  bool in_tiles;
};

/// The sampler's pointers are to device memory too.
struct TrainArguments {
  training::WindowSampler sampler;
  ModelView model;

  /// `ids[0]` is the token at `position`. Centres run from `begin` up to `end`.
  const std::uint32_t* ids;
  std::uint64_t position;
  std::uint32_t id_count;
  std::uint32_t begin;
  std::uint32_t end;
  /// Tokens that a warp takes at a time, at most `kMaxRunTokens`.
  std::uint32_t run_tokens;

  /// The learning rate at `ids[0]`, and its change with each token.
  float alpha;
  float alpha_step;

  training::Join join;
  /// Whether each context word has targets of its own, and whether it also draws its own negatives.
  bool targets_by_pair;
  bool fresh_negatives;
  /// Tokens whose positions differ only in these bits have the same negatives.
  std::uint32_t shared_noise_bits;
  std::uint32_t negatives_per_tile;
  /// For windows with pieces, each warp has `ring_rows` rows of the input matrix to itself, from
  /// here on.
  std::uint32_t first_ring_row;
  TrainTotals* totals;
};

inline constexpr std::uint32_t kMaxRunTokens = 64;

/// The rows of a `SubwordRing`: a mean for each place in the window, and a copy of each as loaded.
WORDWARP_PORTABLE std::uint32_t ring_rows(std::uint32_t window) { return 2 * ((2 * window) + 1); }

/// Samples and trains in one kernel on the current device, with a warp to a window or a tile.
class FusedTrainer {
 public:
  FusedTrainer(const FusedKind& kind, unsigned dim, unsigned window);

  /// The most dimensions that each compiled kernel serves, in rising order.
  static std::vector<unsigned> dim_classes(const FusedKind& kind);
  /// Rows that a warp holds at once: a window's outputs, or a tile's inputs.
  [[nodiscard]] unsigned rows_at_once() const { return rows_at_once_; }
  [[nodiscard]] unsigned resident_warps_per_multiprocessor() const;

  /// At most `warps` steps are in flight.
  void launch(const TrainArguments& arguments, unsigned warps, const device::Stream& stream) const;

 private:
  void (*kernel_)(TrainArguments) = nullptr;
  unsigned rows_at_once_ = 0;
  unsigned shared_bytes_ = 0;
};

}  // namespace wordwarp::kernels
