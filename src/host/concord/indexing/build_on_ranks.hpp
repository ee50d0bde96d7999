#pragma once

#include <span>
#include <string>

#include "concord/index/schema.hpp"
#include "wordwarp/index.hpp"

namespace wordwarp::concord {

/// Collective. All ranks read, cut and tag their shares of the files at once. Then each in turn
/// adds its segment to one file, since a segment's numbers go on from those before it.
///
/// `file` is null but on rank 0, whose caller commits it. With `has_old` it holds an index already.
void build_on_ranks(std::span<const std::string> paths, OutputFile* file, bool has_old,
                    const IndexOptions& options, const Context& context, Sources sources = {});

}  // namespace wordwarp::concord
