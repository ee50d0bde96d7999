#pragma once

#include <cstdint>

/// What the kernels see of an index. Every pointer is to device memory.
namespace wordwarp::kernels {

/// A stretch of the corpus, with a margin on each side. A *place* counts from the margin's start.
struct Slab {
  const std::uint32_t* forms;
  /// A bit for each place, and one more. Null unless the job asked for them.
  const std::uint8_t* sentence_bits;
  /// Of the layers that have a value for each token: one byte of each value to a plane.
  const std::uint8_t* const* planes;
  /// The position in the corpus of place 0.
  std::uint64_t origin;
  std::uint32_t size;
  /// The places that are the slab's own.
  std::uint32_t begin;
  std::uint32_t end;
};

/// A number for each token: its form, or its value on some layer.
struct Values {
  std::uint32_t first_plane;
  /// None stands for the forms.
  std::uint32_t planes;
  /// Stored numbers are not trusted, and are held to this.
  std::uint32_t last;
};

/// The word that each token counts or sorts as, numbered by the alphabet.
struct Words {
  Values values;
  const std::uint32_t* word_of_value;
  std::uint32_t count;
};

/// Stretches of the corpus, in order and apart. Each is a begin followed by an end.
struct Stretches {
  const std::uint64_t* first_begin;
  /// 1 for the edges of the documents, 2 for bare stretches, and 3 where each comes after the
  /// number of its document.
  std::uint32_t stride;
  std::uint32_t count;
};

/// Tokens from a hit: -1 is the last before it, and 1 the first after.
struct Span {
  std::int32_t first;
  std::int32_t last;
};

struct Hits {
  /// Where they start, rising.
  const std::uint32_t* places;
  const std::uint32_t* count;
  /// By place.
  const std::uint16_t* lengths;
  /// The most tokens in a match, before any was dropped for its company.
  const std::uint32_t* longest;
  /// The count is at most this, which is not 0.
  std::uint32_t most;
};

}  // namespace wordwarp::kernels
