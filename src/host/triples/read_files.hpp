#pragma once

#include <span>
#include <string>

#include "triples/draft.hpp"

namespace wordwarp::triples {

/// Adds this rank's share of the files to the draft.
void read_files(std::span<const std::string> paths, const StoreOptions& options,
                const Context& context, Draft& draft);

}  // namespace wordwarp::triples
