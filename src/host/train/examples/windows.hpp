#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "train/engine.hpp"
#include "train/examples/combiner.hpp"
#include "train/portable/model_rows.hpp"

namespace wordwarp::training {

/// The windows of a stretch of text, with every random choice made. Reused from stretch to stretch.
class Windows {
 public:
  /// So many valid targets follow the last, for code that fetches rows ahead.
  static constexpr std::size_t kTargetsAhead = 12;

  Windows(const TrainOptions& options, const Layout& layout);

  /// Forms the windows whose centres lie from `batch.ids[begin]` up to `batch.ids[end]`.
  void form(const WindowSampler& sampler, const Batch& batch, std::size_t begin, std::size_t end);

  /// The tokens that survived subsampling, those of the margins included.
  [[nodiscard]] std::span<const std::uint32_t> words() const { return text_.words(); }
  /// The windows that have a context. They are in the text's order unless they were combined.
  [[nodiscard]] std::span<const Window> all() const { return steps_.windows; }
  /// Where each pair has targets of its own, a window's lists follow each other from the left.
  [[nodiscard]] std::span<const std::uint32_t> targets() const { return steps_.targets; }
  [[nodiscard]] std::span<const std::uint32_t> targets_of(std::size_t first_step,
                                                          std::size_t end_step) const;

  /// A step is a window, or several combined.
  [[nodiscard]] std::size_t steps() const {
    return steps_.starts.empty() ? all().size() : steps_.starts.size() - 1;
  }
  [[nodiscard]] std::size_t first_window_of(std::size_t step) const {
    return steps_.starts.empty() ? step : steps_.starts[step];
  }
  [[nodiscard]] std::span<const Window> step(std::size_t number) const {
    return all().first(first_window_of(number + 1)).subspan(first_window_of(number));
  }

 private:
  void place_targets(const WindowSampler& sampler);
  void draw_targets(const WindowSampler& sampler);
  [[nodiscard]] std::uint32_t draws_of(const WindowSampler& sampler, const Window& window) const {
    return sampler.negatives * (fresh_negatives_ ? window.context_size() : 1);
  }
  void write_targets(const WindowSampler& sampler, const Window& window, const std::uint64_t* bits);

  ModelRows rows_;
  bool targets_by_pair_;
  bool fresh_negatives_;
  std::uint64_t shared_noise_bits_;
  std::size_t windows_per_step_;

  KeptText text_;
  std::vector<std::uint64_t> noise_bits_;
  Steps steps_;
  Combiner combiner_;
};

}  // namespace wordwarp::training
