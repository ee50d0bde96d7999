#pragma once

#include <cstdint>

#include "device/resources.hpp"

/// The concordance generator. Every pointer is to device memory.
namespace wordwarp::kernels {

/// A piece of the corpus, with margins for the phrase and the keys. Places count from its start.
struct CorpusPiece {
  const std::uint32_t* forms;
  /// Rising, from 0 to the piece's length: where each document starts, and where the last ends.
  const std::uint32_t* document_edges;
  std::uint32_t documents;
  std::uint32_t form_count;
  /// Hits start from `begin` up to `end`.
  std::uint32_t begin;
  std::uint32_t end;
};

struct Phrase {
  /// For each word of the phrase in turn, `stride` elements with a bit for each form that matches.
  const std::uint32_t* matching_forms;
  std::uint32_t stride;
  std::uint32_t length;
};

/// Sets `flags[i]` to whether a hit starts at `piece.begin + i`.
void flag_hits(const CorpusPiece& piece, const Phrase& phrase, std::uint8_t* flags,
               const device::Stream& stream);

struct WordKey {
  std::int32_t offset;  ///< From the hit's first token.
  std::uint32_t descending;
};

struct WordKeys {
  const WordKey* keys;
  const std::uint32_t* rank_of_form;
  std::uint32_t count;
  std::uint32_t ranks;
};

/// Writes the keys of each hit, counted from `piece.begin`, row after row. Past its document's
/// edge a key is 0; otherwise it is from 1 to `keys.ranks`.
void gather_keys(const CorpusPiece& piece, const WordKeys& keys, const std::uint32_t* hits,
                 std::uint32_t hit_count, std::uint32_t* values, const device::Stream& stream);

}  // namespace wordwarp::kernels
