#pragma once

#include <cstdint>
#include <vector>

#include "device/resources.hpp"
#include "kernels/train_arguments.hpp"
#include "train/portable/window_sampler.hpp"

namespace wordwarp::kernels {

/// Which rows meet which.
enum class Rule : std::uint8_t {
  /// Each context word against the window's targets.
  kSkipGram,
  /// Each against targets of its own.
  kEachPair,
  kCbow,
  kCwindow,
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

  Rule rule;
  /// For `kEachPair`: whether a pair draws its own negatives, and whether it has its place's rows.
  bool fresh_negatives;
  bool row_per_block;
  /// With pieces, each warp has `ring_rows` rows of the input matrix to itself, from here on.
  std::uint32_t first_ring_row;
  TrainTotals* totals;
};

inline constexpr std::uint32_t kMaxRunTokens = 64;

/// A window's worth of means, and what each was at first.
WORDWARP_PORTABLE std::uint32_t ring_rows(std::uint32_t window) { return 2 * ((2 * window) + 1); }

/// Samples and trains in one kernel, a warp to a window. For the current device.
class FusedTrainer {
 public:
  /// `plain` promises skip-gram or CBOW with negatives alone and a row to a word, for which there
  /// are kernels that need half the registers.
  FusedTrainer(Rule rule, bool plain, unsigned dim, unsigned window);

  /// There is one kernel for each of these; it serves that many dimensions and fewer.
  static std::vector<unsigned> dim_classes(bool plain);
  /// Output rows that a warp holds at once. More targets make more passes over the context.
  [[nodiscard]] unsigned outputs_at_once() const { return outputs_at_once_; }
  [[nodiscard]] unsigned resident_warps_per_multiprocessor() const;

  /// At most `warps` windows are in flight.
  void launch(const TrainArguments& arguments, unsigned warps, const device::Stream& stream) const;

 private:
  void (*kernel_)(TrainArguments) = nullptr;
  unsigned outputs_at_once_ = 0;
  unsigned shared_bytes_ = 0;
};

}  // namespace wordwarp::kernels
