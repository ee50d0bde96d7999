#pragma once

#include <span>
#include <string>

#include "concord/index/schema.hpp"
#include "wordwarp/index.hpp"

namespace wordwarp::concord {

/// Collective. All ranks read, tokenise and tag their shares of the files at once. Then they take
/// turns to add their segments to one file, since a segment's numbers go on from the one before.
///
/// Only rank 0 has a `file`, which its caller commits. With `has_old` it holds an index already.
void build_on_ranks(std::span<const std::string> paths, OutputFile* file, bool has_old,
                    const IndexOptions& options, const Context& context, Sources sources = {});

}  // namespace wordwarp::concord
