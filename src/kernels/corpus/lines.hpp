#pragma once

#include <cstdint>

#include "device/workspace.hpp"
#include "kernels/choose.hpp"
#include "kernels/corpus/slab.hpp"
#include "kernels/sort_rows.hpp"

/// Orders hits by the words around them. Every pointer is to device memory.
namespace wordwarp::kernels {

struct LineKey {
  /// `kWholeNode` is all the node's words in turn, and `kDraw` the 64 bits that pick a sample.
  enum class Kind : std::uint8_t { kLeft, kNode, kWholeNode, kRight, kDocument, kRandom, kDraw };

  /// Words between this one and the node's start, for `kLeft` and `kNode`, or its end.
  std::uint16_t distance;
  Kind kind;
  bool descending;
};

/// Hits, and what they are ordered by. A word is 0 if the document or the node has none there.
struct Lines {
  Slab slab;
  Hits hits;
  Words words;
  Stretches documents;
  const LineKey* keys;
  std::uint32_t key_count;
  std::uint64_t seed;
};

Choice choose_lines(const Lines& lines, std::uint64_t limit, device::Workspace& space);

/// Packs the group's keys of hit `order[i]` into `packed[i]`. None may be `kWholeNode` or `kDraw`.
void pack_line_keys(const Lines& lines, const KeyGroup& group, const std::uint32_t* order,
                    std::uint32_t count, std::uint64_t* packed, device::Workspace& space);

/// A hit's record is one word: its position, above so many bits of its length.
inline constexpr int kHitLengthBits = 10;

/// With no items in the choice, the hits are taken as they stand.
void write_hits(const Lines& lines, const Choice& choice, const RecordBatch& batch,
                device::Workspace& space);

}  // namespace wordwarp::kernels
