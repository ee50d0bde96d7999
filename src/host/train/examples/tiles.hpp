#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "train/examples/kept_text.hpp"

namespace wordwarp::training {

/// Tokens in a row that are trained as one step. Each is an input. It meets the output row of every
/// word in its window with that place's weight, so no radius is drawn. It also meets each of the
/// tile's negatives, which between them weigh `negative` times as much as those words.
struct Tile {
  /// Places in the kept text.
  std::uint32_t first;
  std::uint32_t end;
  /// Where its set starts in `Tiles::negatives()`.
  std::uint32_t first_negative;
};

/// The tiles of a stretch of text, with every random choice made. Reused from stretch to stretch.
class Tiles {
 public:
  Tiles(const TrainOptions& options, std::uint32_t most_tokens)
      : most_tokens_(most_tokens),
        set_size_(negatives_per_tile(options)),
        set_tokens_(shared_noise_bits(options) + 1) {}

  /// Forms the tiles of the tokens from `batch.ids[begin]` up to `batch.ids[end]`.
  void form(const WindowSampler& sampler, const Batch& batch, std::size_t begin, std::size_t end);

  [[nodiscard]] std::span<const Tile> all() const { return tiles_; }
  /// The tokens that survived subsampling, those of the margins included.
  [[nodiscard]] std::span<const std::uint32_t> words() const { return text_.words(); }
  /// A number for each of `words()`, which is the same within a sentence.
  [[nodiscard]] std::span<const std::int32_t> sentences() const { return sentences_; }
  [[nodiscard]] std::span<const std::uint32_t> negatives() const { return negatives_; }
  [[nodiscard]] std::span<const std::uint32_t> negatives_of(const Tile& tile) const {
    return negatives().subspan(tile.first_negative, set_size_);
  }
  /// The predictions that the tokens' windows would make, so that the count does not depend on the
  /// batching.
  [[nodiscard]] std::uint64_t predictions() const { return predictions_; }

 private:
  void add_sentence(const WindowSampler& sampler, std::uint32_t first, std::uint32_t end);

  std::uint32_t most_tokens_;
  std::uint32_t set_size_;
  /// The tokens in each stretch of this many, counted before subsampling, share a set.
  std::uint32_t set_tokens_;
  KeptText text_;
  std::vector<Tile> tiles_;
  std::vector<std::int32_t> sentences_;
  std::vector<std::uint32_t> negatives_;
  std::uint64_t predictions_ = 0;
};

}  // namespace wordwarp::training
