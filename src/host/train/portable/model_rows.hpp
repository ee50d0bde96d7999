#pragma once

#include <cstdint>

#include "base/portable.hpp"
#include "train/portable/window_sampler.hpp"

namespace wordwarp::training {

/// How the words of a context become the input of a prediction.
enum class Join : std::uint8_t {
  /// Each word makes a prediction of its own.
  kNone,
  kMean,
  kSideBySide,
};

/// In a pool, the tokens whose positions differ only in `kPoolBits` share a set of negatives. There
/// are 32 of them, 64 apart, since neighbours would push a row the same way many times over.
inline constexpr std::uint32_t kPoolSets = 64;
inline constexpr std::uint32_t kPoolBits = 31 * kPoolSets;

/// A target is a row of the output matrix, with this bit set if its label is 1.
inline constexpr std::uint32_t kTrueTarget = 0x80000000U;

WORDWARP_PORTABLE std::uint32_t row_of(std::uint32_t target) { return target & ~kTrueTarget; }

/// Places in a list of words. The context is `first` to `last`, both included, less the centre.
struct Window {
  std::uint32_t first;
  std::uint32_t centre;
  std::uint32_t last;
  /// Where the window's targets start in a list of them, and how many each of its predictions has.
  std::uint32_t first_target;
  std::uint32_t targets;

  [[nodiscard]] WORDWARP_PORTABLE std::uint32_t context_size() const { return last - first; }
  /// The place of a context word, counted from the left.
  [[nodiscard]] WORDWARP_PORTABLE std::uint32_t context_at(std::uint32_t ordinal) const {
    return first + ordinal + (first + ordinal < centre ? 0 : 1);
  }
};

/// A list for each word. Both pointers are null where a model has no such lists.
struct WordLists {
  const std::uint64_t* starts;
  const std::uint32_t* items;

  [[nodiscard]] WORDWARP_PORTABLE bool exist() const { return starts != nullptr; }
  [[nodiscard]] WORDWARP_PORTABLE const std::uint32_t* of(std::uint32_t word) const {
    return items + starts[word];
  }
  [[nodiscard]] WORDWARP_PORTABLE std::uint32_t size_of(std::uint32_t word) const {
    return static_cast<std::uint32_t>(starts[word + 1] - starts[word]);
  }
};

/// Which rows stand for a word, on any back end. train/model/layout.hpp says how they are laid out.
struct ModelRows {
  /// The input rows whose mean is the word. Without them it has the row of its own number.
  WordLists pieces;
  /// The targets on the way from the root of the softmax's tree to the word.
  WordLists paths;
  /// How far apart the output rows of successive words are.
  std::uint32_t word_spacing;

  /// A prediction's targets are the centre and its negatives, if it has any, and then its path.
  [[nodiscard]] WORDWARP_PORTABLE std::uint32_t target_count(const WindowSampler& sampler,
                                                             std::uint32_t centre) const {
    return sampler.noise_targets() + (paths.exist() ? paths.size_of(centre) : 0);
  }

  /// Returns a prediction's target of that `number`. Its negatives are drawn from `draws`, starting
  /// at draw `first_draw`, and are never the word `avoided`.
  [[nodiscard]] WORDWARP_PORTABLE std::uint32_t target(const WindowSampler& sampler,
                                                       std::uint32_t centre, std::uint32_t avoided,
                                                       std::uint64_t draws,
                                                       std::uint32_t first_draw,
                                                       std::uint32_t number) const {
    if (number >= sampler.noise_targets())
      return paths.of(centre)[number - sampler.noise_targets()];
    if (number == 0) return (centre * word_spacing) | kTrueTarget;
    return sampler.negative(draws, first_draw + number - 1, avoided) * word_spacing;
  }
};

}  // namespace wordwarp::training
