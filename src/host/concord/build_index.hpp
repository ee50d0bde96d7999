#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "text/chunk_reader.hpp"
#include "wordwarp/index.hpp"

namespace wordwarp::concord {

/// `fingerprint` is stored, for the cache. `chunk_bytes` changes how the work is cut and never
/// what a search finds.
void build_index(std::span<const std::string> paths, OutputFile& file, const IndexOptions& options,
                 const Context& context, std::uint64_t fingerprint = 0,
                 std::size_t chunk_bytes = text::ChunkReader::kDefaultChunkBytes);

/// Builds into a file that has no name by the time it returns.
Index build_temporary_index(std::span<const std::string> paths, const IndexOptions& options,
                            const Context& context);

}  // namespace wordwarp::concord
