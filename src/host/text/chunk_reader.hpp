#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/inputs.hpp"
#include "text/reading_log.hpp"
#include "wordwarp/context.hpp"
#include "wordwarp/text_options.hpp"

namespace wordwarp::text {

/// Valid UTF-8 from one document, cut where no token or blank line is split. It can be tokenised
/// with no knowledge of its neighbours.
struct Chunk {
  /// Bytes that may be read past the end of `text()`, for the sake of wide loads.
  static constexpr std::size_t kPadding = 64;

  Chunk() = default;
  explicit Chunk(std::string_view text);
  [[nodiscard]] std::string_view text() const { return {buffer.data(), size}; }

  std::vector<char> buffer;
  std::size_t size = 0;
  /// Set in a document's first chunk, which every document has, even an empty one.
  std::optional<std::string> document;
};

/// Every document under the paths, in order, as chunks.
class ChunkReader {
 public:
  static constexpr std::size_t kDefaultChunkBytes = std::size_t{256} << 10;

  /// A part of a file must be as text/shards.hpp cuts it.
  ChunkReader(std::span<const io::FilePart> files, TextOptions options, const Context& context,
              std::size_t chunk_bytes = kDefaultChunkBytes);
  ChunkReader(std::span<const std::string> paths, TextOptions options, const Context& context,
              std::size_t chunk_bytes = kDefaultChunkBytes)
      : ChunkReader(io::list_files(paths, context), std::move(options), context, chunk_bytes) {}

  /// False at the end, by when the user has been told what was odd about the files.
  bool next(Chunk& chunk);

 private:
  bool open_next_document();
  /// Reads until the chunk holds `target` bytes; false if the document ended first.
  static bool fill(io::ByteStream& document, Chunk& chunk, std::size_t target);
  [[nodiscard]] std::size_t find_cut(std::string_view text) const;

  TextOptions options_;
  const Context* context_;
  std::size_t chunk_bytes_;
  io::Inputs inputs_;
  ReadingLog log_;
  std::optional<io::ByteStream> document_;
  /// Another reader has its start.
  bool is_continued_ = false;
  std::string carried_;
};

}  // namespace wordwarp::text
