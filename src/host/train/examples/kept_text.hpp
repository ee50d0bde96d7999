#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "train/engine.hpp"

namespace wordwarp::training {

/// What subsampling leaves of a stretch of text, between margins that hold a window's worth of
/// context. A token's place is its index in `words()`.
class KeptText {
 public:
  /// Takes the tokens from `batch.ids[begin]` up to `batch.ids[end]`, and finds their margins.
  void keep(const WindowSampler& sampler, const Batch& batch, std::size_t begin, std::size_t end);

  [[nodiscard]] std::span<const std::uint32_t> words() const { return {words_.data(), kept_}; }
  /// The places that lie between the margins.
  [[nodiscard]] std::uint32_t first_own() const { return first_own_; }
  [[nodiscard]] std::uint32_t end_own() const { return end_own_; }
  /// Where each sentence starts, and the last one ends.
  [[nodiscard]] std::span<const std::uint32_t> sentence_bounds() const { return bounds_; }
  /// Makes a window for each token between the margins that has a context, in order and with no
  /// targets yet.
  void form_windows(const WindowSampler& sampler, std::vector<Window>& windows) const;
  /// Where a token stands in the corpus.
  [[nodiscard]] std::uint64_t position_of(std::uint32_t place) const {
    return position_ + indices_[place];
  }

 private:
  void subsample(const WindowSampler& sampler, const Batch& batch, std::size_t from,
                 std::size_t to);

  std::vector<std::uint32_t> words_;
  /// Each kept token's index in the batch's ids, which start at `position_`.
  std::vector<std::uint32_t> indices_;
  std::vector<std::uint32_t> bounds_;
  std::uint64_t position_ = 0;
  std::uint32_t kept_ = 0;
  std::uint32_t first_own_ = 0;
  std::uint32_t end_own_ = 0;
  /// `kSentenceStart`, if the token that had it was dropped and the next kept one inherits it.
  std::uint32_t pending_start_ = 0;
};

}  // namespace wordwarp::training
