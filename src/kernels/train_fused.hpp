#pragma once

#include <cstdint>
#include <vector>

#include "base/window_sampler.hpp"
#include "device/resources.hpp"

namespace wordwarp::kernels {

/// Zero before a launch.
struct TrainTotals {
  double loss;
  unsigned long long predictions;  ///< The type that atomicAdd takes.
  std::uint32_t runs_taken;
};

/// Every pointer, the sampler's included, is to device memory.
struct TrainArguments {
  base::WindowSampler sampler;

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
  /// The highest rate for each of the first `damped_words` rows, and then one for all others.
  const float* input_ceilings;
  const float* output_ceilings;
  std::uint32_t damped_words;

  std::uint32_t dim;
  std::uint32_t stride;
  float* input;
  float* output;
  TrainTotals* totals;
};

inline constexpr std::uint32_t kMaxRunTokens = 64;

/// Skip-gram or CBOW with negative sampling, a warp to a window. For the current device.
class FusedTrainer {
 public:
  FusedTrainer(bool cbow, unsigned dim, unsigned window);

  /// There is one kernel for each of these; it serves that many dimensions and fewer.
  static std::vector<unsigned> dim_classes();
  /// Output rows that a warp holds at once. More negatives make more passes over the context.
  [[nodiscard]] unsigned outputs_per_step() const { return outputs_per_step_; }
  [[nodiscard]] unsigned resident_warps_per_multiprocessor() const;

  /// At most `warps` windows are in flight.
  void launch(const TrainArguments& arguments, unsigned warps, const device::Stream& stream) const;

 private:
  void (*kernel_)(TrainArguments) = nullptr;
  unsigned outputs_per_step_ = 0;
  unsigned shared_bytes_ = 0;
};

}  // namespace wordwarp::kernels
