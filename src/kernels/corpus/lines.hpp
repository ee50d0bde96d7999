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

  /// How many words lie between the key's word and the node's start (`kLeft`, `kNode`) or the
  /// node's end (`kRight`).
  std::uint16_t distance;
  Kind kind;
  bool descending;
};

/// Hits, and the keys that order them.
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

/// A hit's record has 64 bits: its length in this many low bits, and its position above them.
inline constexpr int kHitLengthBits = 10;

/// If `choice.items` is null, all hits are written in the order of the text.
void write_hits(const Lines& lines, const Choice& choice, const RecordBatch& batch,
                device::Workspace& space);

}  // namespace wordwarp::kernels
