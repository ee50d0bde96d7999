#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "concord/indexing/segment_writer.hpp"
#include "io/inputs.hpp"
#include "wordwarp/index.hpp"

namespace wordwarp::concord {

/// Reads the files and writes them as one segment. `paths` are those that the user named, for
/// messages. `chunk_bytes` changes how the work is cut, and never what a search finds.
void write_segment(std::span<const std::string> paths, std::vector<io::FilePart> files,
                   const IndexOptions& options, std::size_t chunk_bytes, const Context& given,
                   SegmentWriter& out);

}  // namespace wordwarp::concord
