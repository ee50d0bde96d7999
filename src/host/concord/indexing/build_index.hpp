#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "concord/index/schema.hpp"
#include "text/reading/chunk_reader.hpp"
#include "wordwarp/index.hpp"

namespace wordwarp::concord {

/// `sources` are stored, for the cache. `chunk_bytes` changes how the work is cut, and never what a
/// search finds.
void build_index(std::span<const std::string> paths, OutputFile& file, const IndexOptions& options,
                 const Context& context, const Sources& sources = {},
                 std::size_t chunk_bytes = text::ChunkReader::kDefaultChunkBytes);

/// Adds some of the files under `paths` to an index of today's version, as a segment. The caller
/// keeps other writers away.
void add_segment(std::span<const std::string> paths, std::vector<io::FilePart> files,
                 const IndexData& old, const IndexOptions& options, const Context& context,
                 const Sources& sources = {});

/// Builds into a file that has no name by the time it returns.
Index build_temporary_index(std::span<const std::string> paths, const IndexOptions& options,
                            const Context& context);

}  // namespace wordwarp::concord
