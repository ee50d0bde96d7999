#pragma once

// The tags of a sentence are those with the highest total score. A token's score for a tag is a sum
// of weights: those of each word up to two places away, which are summed once for each spelling,
// and those of pairs and triples of their traits. Each pair of neighbouring tags adds a weight too.
// The XPOS is then chosen among those that the treebank has with that tag.
//
// All of it is in integers, and ties go to the lower number, so every back end gives the same tags.

#include <cstdint>

#include "base/portable.hpp"

namespace wordwarp::tagger {

inline constexpr unsigned kLanes = 32;
/// The most UPOS tags that a model may have. Universal Dependencies has 17.
inline constexpr unsigned kMostTags = 20;
inline constexpr unsigned kClassesInRow = 30;
inline constexpr unsigned kMostXposClasses = 8 * kClassesInRow;
inline constexpr int kReach = 2;
/// A longer sentence is scored in parts, so that its total fits in 26 bits.
inline constexpr unsigned kLongestStretch = 512;

/// This many edge words, which stand for no word, pad each sentence on both sides.
inline constexpr unsigned kEdgeTokens = 3;
inline constexpr std::uint32_t kEdgeWord = 0;
inline constexpr std::uint8_t kEdgeTag = 31;

/// One feature's weights for some classes. A check of 0 marks a free row.
struct WeightRow {
  std::int8_t weights[kClassesInRow];
  std::uint16_t check;
};
static_assert(sizeof(WeightRow) == kLanes);

/// Keys have 32 bits, so that a CPU works out many at once.
WORDWARP_PORTABLE std::uint32_t key_of(std::uint32_t kind, std::uint32_t a, std::uint32_t b = 0,
                                       std::uint32_t c = 0) {
  return (kind * 0x9E3779B1U) + (a * 0x85EBCA6BU) + (b * 0xC2B2AE35U) + (c * 0x27D4EB2FU);
}

/// The key under which a feature has its weights for that class.
WORDWARP_PORTABLE std::uint32_t key_for_class(std::uint32_t feature, unsigned number) {
  return feature + ((number / kClassesInRow) * 0x165667B1U);
}

/// A hash table with two rows to a bucket, which is a cache line. A row of zeros follows the last.
struct WeightView {
  const WeightRow* rows;
  /// There are two to this power of buckets, which a key's highest bits choose among. `bits` is at
  /// least 1.
  std::uint32_t bits;

  static WORDWARP_PORTABLE std::uint16_t check_of(std::uint32_t key) {
    return static_cast<std::uint16_t>(key | 1);
  }
  [[nodiscard]] WORDWARP_PORTABLE std::uint32_t first_row(std::uint32_t key) const {
    return 2 * (key >> (32 - bits));
  }
  [[nodiscard]] WORDWARP_PORTABLE const WeightRow& find(std::uint32_t key) const {
    const std::uint32_t first = first_row(key);
    const std::uint32_t row = first + (rows[first].check == check_of(key) ? 0 : 1);
    return rows[rows[row].check == check_of(key) ? row : 2U << bits];
  }
};

/// Hashes of what is known of a word. An unknown word has its shape in place of its tags.
struct Traits {
  std::uint32_t word;
  std::uint32_t last_three;
  std::uint32_t last_two;
  std::uint32_t tags;
  std::uint32_t likeliest_tag;
  std::uint32_t casing;
};

struct Tags {
  std::uint8_t upos;
  std::uint8_t xpos;
};

struct alignas(64) WordRow {
  /// Where the scores start for the token that has this word at that offset. `kLanes` may be read.
  static WORDWARP_PORTABLE unsigned first_score(int offset) {
    return (offset + kReach) * kMostTags;
  }

  std::int16_t scores[(2 * kReach * kMostTags) + kLanes];
  Traits traits;
  /// Whenever the word has this UPOS, the treebank gives it this XPOS. For most words the UPOS is
  /// `kEdgeTag`, which matches none.
  Tags sure;
};

/// Tokens that are scored together.
struct Stretch {
  std::uint32_t first;
  std::uint32_t size;
  /// How the stretch's writer uses capitals and stops, which tells how much a capital means.
  std::uint32_t style;
};

struct Tagset {
  std::uint32_t tags;
  std::uint32_t xpos_classes[kLanes];
  /// The weight of one tag, the first index, being followed by another.
  std::int32_t transitions[kLanes][kLanes];
};

struct Network {
  WeightView pairs;
  WeightView xpos;
  const Tagset* tagset;
};

/// Packs a score and a number, so that the greatest result has the highest score, and of equals the
/// lowest number.
WORDWARP_PORTABLE std::int32_t ranked(std::int32_t score, unsigned number, unsigned numbers) {
  return (score * static_cast<std::int32_t>(numbers)) +
         static_cast<std::int32_t>(numbers - 1 - number);
}
WORDWARP_PORTABLE unsigned number_in(std::int32_t rank, unsigned numbers) {
  return numbers - 1 - (static_cast<unsigned>(rank) % numbers);
}

inline constexpr unsigned kPairFeatures = 15;
inline constexpr std::uint32_t kTransitionKind = 16;

/// `at(offset)` gives the traits of a word near the token.
template <typename At, typename Visit>
WORDWARP_PORTABLE void for_each_pair_feature(const At& at, std::uint32_t style,
                                             std::uint32_t is_first, const Visit& visit) {
  const Traits& before = at(-1);
  const Traits& own = at(0);
  const Traits& after = at(1);
  visit(key_of(1, before.word, own.word));
  visit(key_of(2, own.word, after.word));
  visit(key_of(3, before.word, own.last_three));
  visit(key_of(4, own.last_three, after.word));
  visit(key_of(5, before.tags, own.word));
  visit(key_of(6, own.word, after.tags));
  visit(key_of(7, before.word, own.tags));
  visit(key_of(8, own.tags, after.word));
  visit(key_of(9, before.word, after.word));
  visit(key_of(10, before.casing, own.casing, after.casing));
  visit(key_of(11, before.likeliest_tag, own.tags, after.likeliest_tag));
  visit(key_of(12, own.word, after.likeliest_tag, at(2).likeliest_tag));
  visit(key_of(13, own.tags, after.likeliest_tag, at(2).likeliest_tag));
  visit(key_of(14, at(-2).likeliest_tag, before.likeliest_tag, own.tags));
  visit(key_of(15, own.casing, style, is_first));
}

inline constexpr unsigned kXposFeatures = 10;

/// `tag_at(offset)` gives the tags that were chosen.
template <typename At, typename TagAt, typename Visit>
WORDWARP_PORTABLE void for_each_xpos_feature(const At& at, const TagAt& tag_at,
                                             const Visit& visit) {
  const Traits& own = at(0);
  const std::uint32_t kind = 16 * (std::uint32_t{tag_at(0)} + 1);
  visit(key_of(kind, own.word));
  visit(key_of(kind + 1, own.last_three));
  visit(key_of(kind + 2, own.last_two, own.casing));
  visit(key_of(kind + 3, tag_at(-2), tag_at(-1)));
  visit(key_of(kind + 4, tag_at(1), tag_at(2)));
  visit(key_of(kind + 5, own.word, tag_at(-1)));
  visit(key_of(kind + 6, at(-1).word));
  visit(key_of(kind + 7, at(1).word));
  visit(key_of(kind + 8, at(-2).word, tag_at(-1)));
  visit(key_of(kind + 9, at(-3).word, tag_at(-1)));
}

}  // namespace wordwarp::tagger
