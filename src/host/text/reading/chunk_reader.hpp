#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/inputs.hpp"
#include "text/documents/format_reader.hpp"
#include "text/reading/chunk.hpp"
#include "text/reading/reading_log.hpp"
#include "text/tables/metadata_table.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::text {

/// Reads every document under the paths, in order, as chunks.
class ChunkReader {
 public:
  static constexpr std::size_t kDefaultChunkBytes = std::size_t{256} << 10;

  /// A part of a file must be as text/reading/shards.hpp cuts it.
  ChunkReader(std::span<const io::FilePart> files, ReadingOptions options, const Context& context,
              std::size_t chunk_bytes = kDefaultChunkBytes);
  ChunkReader(std::span<const std::string> paths, ReadingOptions options, const Context& context,
              std::size_t chunk_bytes = kDefaultChunkBytes)
      : ChunkReader(io::list_files(paths, context), std::move(options), context, chunk_bytes) {}

  /// Fills in the next chunk. At the end it tells the user what was odd about the files, and
  /// returns false.
  bool next(Chunk& chunk);
  /// As `next`, but the caller must tell the user what `log()` has gathered.
  bool next_untold(Chunk& chunk);
  [[nodiscard]] ReadingLog& log() { return log_; }

  /// The metadata.csv and metadata.tsv files that were met in folders. They are not read as text.
  [[nodiscard]] const std::vector<MetadataTable>& tables() const { return tables_; }

 private:
  void open(io::Input input);
  void take_plain(io::ByteStream& file, Chunk& chunk);
  /// False if the file had no more text.
  bool take_structured(Chunk& chunk);

  ReadingOptions options_;
  const Context* context_;
  std::size_t chunk_bytes_;
  io::Inputs inputs_;
  ReadingLog log_;
  std::vector<MetadataTable> tables_;

  std::optional<io::ByteStream> plain_;
  /// False after the first chunk, or if another reader has the file's start.
  bool starts_document_ = false;
  std::string carried_;

  DocumentSink sink_;
  std::unique_ptr<FormatReader> structured_;
};

}  // namespace wordwarp::text
