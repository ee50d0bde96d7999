#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/window_sampler.hpp"
#include "train/engine.hpp"

namespace wordwarp::training {

/// Places in `Windows::words`. The context is `first` to `last`, both included, less the centre.
struct Window {
  std::uint32_t first;
  std::uint32_t centre;
  std::uint32_t last;

  [[nodiscard]] std::uint32_t context_size() const { return last - first; }
};

/// The windows of a stretch of text, with every random choice made. Reused from piece to piece.
class Windows {
 public:
  /// Forms the windows whose centres lie from `batch.ids[begin]` up to `batch.ids[end]`.
  void form(const base::WindowSampler& sampler, const Batch& batch, std::size_t begin,
            std::size_t end);

  /// The tokens that survived subsampling, those of the margins included.
  [[nodiscard]] std::span<const std::uint32_t> words() const { return {words_.data(), kept_}; }
  /// Only those that have a context.
  [[nodiscard]] std::span<const Window> all() const { return windows_; }
  /// For each window in turn: its centre word, then its negatives.
  [[nodiscard]] std::span<const std::uint32_t> outputs() const { return outputs_; }

 private:
  void subsample(const base::WindowSampler& sampler, const Batch& batch, std::size_t from,
                 std::size_t to);
  void add_sentence(const base::WindowSampler& sampler, std::uint32_t first, std::uint32_t end);
  void draw_outputs(const base::WindowSampler& sampler);

  std::vector<std::uint32_t> words_;
  std::vector<std::uint64_t> draws_;
  std::uint32_t kept_ = 0;
  std::uint32_t first_centre_ = 0;
  std::uint32_t end_centre_ = 0;
  std::uint32_t pending_start_ = 0;
  std::vector<Window> windows_;
  std::vector<std::uint64_t> noise_bits_;
  std::vector<std::uint32_t> outputs_;
};

}  // namespace wordwarp::training
