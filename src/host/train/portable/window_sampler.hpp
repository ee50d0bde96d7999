#pragma once

#include <cstdint>

#include "base/portable.hpp"
#include "base/random.hpp"
#include "base/token_id.hpp"

namespace wordwarp::training {

/// A slot of Walker's alias table. A draw up to `threshold` gives the slot's own word, and a higher
/// one gives `alias`.
struct alignas(8) AliasSlot {
  std::uint32_t threshold;
  std::uint32_t alias;
};

/// What the model says of one place in the window.
struct Place {
  float weight;
  std::uint32_t block;
};

/// Every random choice of training, as a function of a token's position. However the text is cut
/// among threads, warps and devices, all of them train the same windows against the same negatives.
struct WindowSampler {
  std::uint64_t epoch_key;
  /// A threshold for each of the first `subsampled_words`, and a last one that keeps all other
  /// words.
  const std::uint32_t* keep_thresholds;
  const AliasSlot* noise;
  /// One for each of the places around a centre, from the left.
  const Place* places;
  /// A table of `kRadiiPerPlace * window` radii, whose entries are equally likely to be drawn.
  const std::uint8_t* radii;
  std::uint32_t subsampled_words;
  std::uint32_t vocabulary;
  std::uint32_t window;
  std::uint32_t negatives;

  static constexpr std::uint32_t kRadiiPerPlace = 16;

  /// How many targets negative sampling gives a prediction: the centre and its negatives, or none.
  [[nodiscard]] WORDWARP_PORTABLE std::uint32_t noise_targets() const {
    return negatives == 0 ? 0 : negatives + 1;
  }

  /// The bits from which all choices for one token follow.
  [[nodiscard]] WORDWARP_PORTABLE std::uint64_t draws_at(std::uint64_t position) const {
    return base::random_bits(epoch_key, position);
  }

  [[nodiscard]] WORDWARP_PORTABLE bool keeps(std::uint32_t word, std::uint64_t draws) const {
    return static_cast<std::uint32_t>(draws) <=
           keep_thresholds[word < subsampled_words ? word : subsampled_words];
  }

  [[nodiscard]] WORDWARP_PORTABLE std::uint32_t radius(std::uint64_t draws) const {
    return radii[base::below(draws, kRadiiPerPlace * window)];
  }

  /// Passed to `negative` as the centre when the negatives serve many centres.
  static constexpr std::uint32_t kNoCentre = ~0U;

  /// A draw of the centre word is replaced by its neighbour in rank, so that no negative is lost.
  [[nodiscard]] WORDWARP_PORTABLE std::uint32_t negative(std::uint64_t draws, std::uint32_t index,
                                                         std::uint32_t centre) const {
    return negative_from(base::random_bits(draws, index), centre);
  }

  /// The same from its bits, for code that fetches `noise[base::below(bits, vocabulary)]` ahead.
  [[nodiscard]] WORDWARP_PORTABLE std::uint32_t negative_from(std::uint64_t bits,
                                                              std::uint32_t centre) const {
    const std::uint32_t own = base::below(bits, vocabulary);
    const AliasSlot slot = noise[own];
    // A mask, because compilers make a branch of the choice and it cannot be predicted.
    const std::uint32_t takes_alias = static_cast<std::uint32_t>(bits) > slot.threshold ? ~0U : 0U;
    const std::uint32_t word = own ^ ((own ^ slot.alias) & takes_alias);
    if (word != centre || vocabulary == 1) return word;
    return word + 1 < vocabulary ? word + 1 : word - 1;
  }
};

}  // namespace wordwarp::training
