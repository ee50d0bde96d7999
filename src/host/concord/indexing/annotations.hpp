#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/word_table.hpp"
#include "concord/indexing/attribute_rows.hpp"
#include "concord/indexing/segment_writer.hpp"
#include "io/spool.hpp"
#include "text/reading/chunk.hpp"

/// Annotations are what files say about places in the text, as against forms: the regions, and the
/// layers that vary freely from token to token.
namespace wordwarp::concord {

/// One chunk's annotations, with byte offsets turned into numbers of tokens. Each thread has one.
struct ChunkAnnotations {
  void take(text::Chunk& chunk, std::span<const text::Token> chunk_tokens);

  std::size_t tokens = 0;
  text::Labels labels;
  /// Pairs of a token and one of its labels. Several tokens may share a label.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> uses;
  base::WordList layer_names;
  std::vector<text::RegionEdge> edges;
};

/// A segment's annotations.
class Annotations {
 public:
  /// Each layer keeps a part of `memory_bytes`, and the rest in a temporary file.
  Annotations(std::uint64_t memory_bytes, const Context& context)
      : memory_bytes_(memory_bytes), context_(&context) {}

  /// Chunks must be added in the order of the text.
  void add(ChunkAnnotations& chunk);
  void write_and_free(SegmentWriter& out);

 private:
  struct TokenLayer {
    base::WordTable values;
    /// Each token's value, from the token `first` on.
    std::unique_ptr<io::Spool> ids;
    std::uint64_t first = 0;
    std::vector<std::uint32_t> ids_in_chunk;
  };
  struct Depth {
    std::vector<std::uint64_t> begins;
    std::vector<std::uint64_t> ends;
    AttributeRows attributes;
  };
  struct RegionKind {
    std::vector<Depth> depths;
    std::vector<text::RegionEdge> open;
  };

  void add_labels(const ChunkAnnotations& chunk);
  TokenLayer& layer_named(std::string_view name);
  void add_edge(text::RegionEdge edge);
  void write_regions(SegmentWriter& out);

  std::uint64_t memory_bytes_;
  const Context* context_;
  std::uint64_t tokens_ = 0;
  /// Layers and regions are both numbered in order of appearance.
  base::WordTable layer_names_;
  std::map<std::uint32_t, TokenLayer> layers_;
  base::WordTable region_names_;
  std::vector<RegionKind> regions_;
  std::uint64_t regions_left_out_ = 0;
};

}  // namespace wordwarp::concord
