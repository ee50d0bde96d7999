#include "kernels/concordance.hpp"

#include "kernels/launch.cuh"

namespace wordwarp::kernels {
namespace {

/// A stored form is not trusted to be in range.
__device__ __forceinline__ std::uint32_t form_at(const CorpusPiece& piece, std::uint32_t at) {
  return min(piece.forms[at], piece.form_count - 1);
}

/// The edges of the document that holds `at`.
__device__ __forceinline__ const std::uint32_t* edges_around(const CorpusPiece& piece,
                                                             std::uint32_t at) {
  const std::uint32_t* first = piece.document_edges;
  for (std::uint32_t count = piece.documents; count > 1;) {
    const std::uint32_t half = count / 2;
    if (first[half] <= at) first += half;
    count -= half;
  }
  return first;
}

struct FlagArguments {
  CorpusPiece piece;
  Phrase phrase;
  std::uint8_t* flags;
};

__device__ __forceinline__ bool matches(const FlagArguments& in, std::uint32_t word,
                                        std::uint32_t at) {
  const std::uint32_t form = form_at(in.piece, at + word);
  const std::uint32_t* bits =
      in.phrase.matching_forms + (static_cast<std::uint64_t>(word) * in.phrase.stride);
  return ((__ldg(bits + (form / 32)) >> (form % 32)) & 1U) != 0;
}

__global__ void flag_kernel(const FlagArguments in) {
  const std::uint32_t at = in.piece.begin + item_of_thread();
  if (at >= in.piece.end) return;
  // Nearly every thread stops at the first word, before the search for its document.
  bool hit = matches(in, 0, at);
  if (hit && in.phrase.length > 1) hit = at + in.phrase.length <= edges_around(in.piece, at)[1];
  for (std::uint32_t word = 1; hit && word < in.phrase.length; ++word) hit = matches(in, word, at);
  in.flags[item_of_thread()] = hit ? 1 : 0;
}

struct GatherArguments {
  CorpusPiece piece;
  WordKeys keys;
  const std::uint32_t* hits;
  std::uint32_t hit_count;
  std::uint32_t* values;
};

__global__ void gather_kernel(const GatherArguments in) {
  const std::uint32_t hit = item_of_thread();
  if (hit >= in.hit_count) return;
  const std::uint32_t start = in.piece.begin + in.hits[hit];
  const std::uint32_t* edges = edges_around(in.piece, start);
  const std::uint32_t first = edges[0];
  const std::uint32_t length = edges[1] - first;
  std::uint32_t* values = in.values + (static_cast<std::uint64_t>(hit) * in.keys.count);
  for (std::uint32_t k = 0; k < in.keys.count; ++k) {
    const WordKey key = in.keys.keys[k];
    const std::uint32_t at = start + key.offset;
    std::uint32_t value = 0;
    if (at - first < length) {  // A place before the document wraps to a large number.
      const std::uint32_t rank = __ldg(in.keys.rank_of_form + form_at(in.piece, at));
      value = key.descending != 0 ? in.keys.ranks - rank : rank + 1;
    }
    values[k] = value;
  }
}

}  // namespace

void flag_hits(const CorpusPiece& piece, const Phrase& phrase, std::uint8_t* flags,
               const device::Stream& stream) {
  launch(flag_kernel, thread_per_item(piece.end - piece.begin), stream,
         FlagArguments{piece, phrase, flags});
}

void gather_keys(const CorpusPiece& piece, const WordKeys& keys, const std::uint32_t* hits,
                 std::uint32_t hit_count, std::uint32_t* values, const device::Stream& stream) {
  launch(gather_kernel, thread_per_item(hit_count), stream,
         GatherArguments{piece, keys, hits, hit_count, values});
}

}  // namespace wordwarp::kernels
