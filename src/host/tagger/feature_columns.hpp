#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "tagger/portable/scoring.hpp"

namespace wordwarp::tagger {

/// A block of tokens, with a column for each trait, so that the compiler works out the keys of
/// many tokens at once. Its functions are inlined into the code for each instruction set.
struct FeatureColumns {
  /// Keys are worked out for this many tokens at once, with no loop for a remainder.
  static constexpr std::size_t kGroup = 16;
  using Column = std::array<std::uint32_t, kLongestStretch + (2 * kGroup)>;

  void set_traits(std::size_t at, const Traits& own) {
    word[at] = own.word;
    last_three[at] = own.last_three;
    last_two[at] = own.last_two;
    tags[at] = own.tags;
    likeliest_tag[at] = own.likeliest_tag;
    casing[at] = own.casing;
  }
  [[nodiscard]] Traits traits(std::size_t at) const {
    return {word[at], last_three[at], last_two[at], tags[at], likeliest_tag[at], casing[at]};
  }

  [[gnu::always_inline, gnu::flatten]] void write_pair_keys(std::size_t group) {
    for (std::size_t i = group; i < group + kGroup; ++i) {
      const std::size_t at = kEdgeTokens + i;
      unsigned feature = 0;
      for_each_pair_feature([&](int offset) { return traits(at + offset); }, style[at],
                            is_first[at], [&](std::uint32_t key) { keys[feature++][i] = key; });
    }
  }

  [[gnu::always_inline, gnu::flatten]] void write_xpos_keys(std::size_t group,
                                                            unsigned first_class) {
    for (std::size_t i = group; i < group + kGroup; ++i) {
      const std::size_t at = kEdgeTokens + i;
      unsigned feature = 0;
      for_each_xpos_feature(
          [&](int offset) { return traits(at + offset); },
          [&](int offset) { return upos[at + offset]; },
          [&](std::uint32_t key) { keys[feature++][i] = key_for_class(key, first_class); });
    }
  }

  /// These start with the `kEdgeTokens` before the block.
  Column word, last_three, last_two, tags, likeliest_tag, casing, style, is_first, upos;
  /// The key of each feature for each token.
  std::array<Column, kPairFeatures> keys;
};

}  // namespace wordwarp::tagger
