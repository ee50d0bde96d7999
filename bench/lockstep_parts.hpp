#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "base/matrix.hpp"
#include "base/prefetch.hpp"
#include "train/engine.hpp"
#include "train/run/staleness.hpp"

/// What the simulations of a card's windows and of its tiles share.
namespace wordwarp::bench {

inline constexpr std::size_t kRunTokens = 64;

/// One row meets those that a warp holds, as in the CUDA kernels: they move, and `change` gets its
/// move. A false pair's weight is negative. Returns the loss.
float meet(const float* row, float* held, std::span<const float> weights, std::size_t stride,
           float alpha, float* change);

void add_scaled(std::span<float> to, const float* from, float scale);
float dot(std::span<const float> one, const float* other);

/// A matrix whose updates stay unseen until `publish`.
class StaleMatrix {
 public:
  StaleMatrix(base::Matrix& seen, std::vector<float> ceilings)
      : seen_(&seen),
        latest_(seen.rows(), seen.columns()),
        ceilings_(std::move(ceilings)),
        is_touched_(seen.rows()) {
    std::ranges::copy(seen.padded(), latest_.padded().begin());
  }

  [[nodiscard]] std::span<const float> row(std::uint32_t number) const {
    return seen_->row(number);
  }

  void fetch(std::uint32_t number) const {
    base::prefetch_row(seen_->row(number).data(), latest_.columns());
    base::prefetch_row(latest_.row(number).data(), latest_.columns());
  }

  /// How much of a change the row takes at this rate.
  [[nodiscard]] float share(std::uint32_t number, float alpha) const {
    return std::min(1.0F, ceilings_[std::min<std::size_t>(number, ceilings_.size() - 1)] / alpha);
  }

  void update(std::uint32_t number, const float* change, float alpha) {
    add(number, change, share(number, alpha));
  }

  void add(std::uint32_t number, const float* change, float scale);

  void publish() {
    constexpr std::size_t kAhead = 8;
    for (std::size_t i = 0; i < touched_.size(); ++i) {
      fetch(touched_[std::min(i + kAhead, touched_.size() - 1)]);
      const std::uint32_t number = touched_[i];
      std::ranges::copy(latest_.row(number), seen_->row(number).begin());
      is_touched_[number] = false;
    }
    touched_.clear();
  }

 private:
  base::Matrix* seen_;
  base::Matrix latest_;
  std::vector<float> ceilings_;
  std::vector<bool> is_touched_;
  std::vector<std::uint32_t> touched_;
};

std::unique_ptr<training::Engine> make_lockstep_tiles(const training::Job& job,
                                                      const training::StalenessPlan& plan);

}  // namespace wordwarp::bench
