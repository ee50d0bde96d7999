#pragma once

#include <cstdint>

/// What the kernels see of an index. Every pointer is to device memory.
namespace wordwarp::kernels {

/// A stretch of the corpus, with a margin on each side. A *place* counts from the margin's start.
struct Slab {
  const std::uint32_t* forms;
  /// Says whether a sentence starts at each place, and at the one past the last. It is null unless
  /// the job asked for these bits.
  const std::uint8_t* sentence_bits;
  /// The layers that store a value for each token. A plane holds one byte of every token's value.
  const std::uint8_t* const* planes;
  /// The position in the corpus of place 0.
  std::uint64_t origin;
  std::uint32_t size;
  /// The slab's own places, between the margins, run from `begin` up to `end`.
  std::uint32_t begin;
  std::uint32_t end;
};

/// A number for each token: its form, or its value on some layer.
struct Values {
  std::uint32_t first_plane;
  /// How many planes make a value. With 0, the value is the token's form.
  std::uint32_t planes;
  /// The greatest valid value. Values are clamped to it, since the file may be damaged.
  std::uint32_t last;
};

/// The word that each token counts or sorts as, numbered by the alphabet.
struct Words {
  Values values;
  const std::uint32_t* word_of_value;
  std::uint32_t count;
};

/// Stretches of the corpus, in order and not overlapping. Each is stored as its begin, then its
/// end.
struct Stretches {
  const std::uint64_t* first_begin;
  /// The distance from one begin to the next. It is 1 for documents, where each end is the next
  /// begin; 2 for plain pairs; and 3 where the number of its document precedes each pair.
  std::uint32_t stride;
  std::uint32_t count;
};

/// A range of offsets from a hit: -1 is the last token before it, and 1 the first after it.
struct Span {
  std::int32_t first;
  std::int32_t last;
};

struct Hits {
  /// The places where the hits start, in rising order.
  const std::uint32_t* places;
  const std::uint32_t* count;
  /// The length of the match at each place. It is indexed by place, and not by hit.
  const std::uint16_t* lengths;
  /// The length of the longest match, counting those that were dropped for lack of company.
  const std::uint32_t* longest;
  /// An upper bound on `*count`, which is never 0.
  std::uint32_t most;
};

}  // namespace wordwarp::kernels
