#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "train/examples/kept_text.hpp"

namespace wordwarp::training {

/// The same examples as `Windows` forms for a pool, for a model whose targets are just the centre
/// and its negatives. Each set of negatives is drawn and listed once, and not for each window.
class PooledWindows {
 public:
  /// Forms the windows whose centres lie from `batch.ids[begin]` up to `batch.ids[end]`.
  void form(const WindowSampler& sampler, const Batch& batch, std::size_t begin, std::size_t end);

  /// The tokens that survived subsampling, those of the margins included.
  [[nodiscard]] std::span<const std::uint32_t> words() const { return text_.words(); }
  /// A window's `first_target` is where its set starts in `negatives()`.
  [[nodiscard]] std::span<const Window> all() const { return windows_; }
  /// The sets of negatives, in the order in which they are first needed.
  [[nodiscard]] std::span<const std::uint32_t> negatives() const { return negatives_; }

 private:
  KeptText text_;
  std::vector<Window> windows_;
  std::vector<std::uint64_t> set_positions_;
  std::vector<std::uint32_t> negatives_;
};

}  // namespace wordwarp::training
