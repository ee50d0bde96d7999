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

/// What files say of places in the text, and not of forms: the layers that vary freely from token
/// to token, and the regions.
namespace wordwarp::concord {

/// Those of one chunk, with its offsets turned into numbers of tokens. Threads do this side by
/// side.
struct ChunkAnnotations {
  void take(text::Chunk& chunk, std::span<const text::Token> chunk_tokens);

  std::size_t tokens = 0;
  text::Labels labels;
  /// Each is a token and one of its labels, which tokens may share.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> uses;
  base::WordList layer_names;
  std::vector<text::RegionEdge> edges;
};

/// Those of a segment.
class Annotations {
 public:
  /// Each layer keeps a part of `memory_bytes`, and the rest in a temporary file.
  Annotations(std::uint64_t memory_bytes, const Context& context)
      : memory_bytes_(memory_bytes), context_(&context) {}

  /// Chunks come in order.
  void add(ChunkAnnotations& chunk);
  void write_and_free(SegmentWriter& out);

 private:
  struct TokenLayer {
    base::WordTable values;
    /// From the token `first` on.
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
  /// Both are numbered in order of appearance.
  base::WordTable layer_names_;
  std::map<std::uint32_t, TokenLayer> layers_;
  base::WordTable region_names_;
  std::vector<RegionKind> regions_;
  std::uint64_t regions_left_out_ = 0;
};

}  // namespace wordwarp::concord
