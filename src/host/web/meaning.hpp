#pragma once

#include "wordwarp/index.hpp"
#include "wordwarp/vectors.hpp"

namespace wordwarp::web {

/// Vectors of an index's own words, in lower case and with no punctuation, trained as
/// `gpu_w2v --epochs auto` would.
Vectors train_vectors(const Index& index, const Placement& placement, const Context& context);

}  // namespace wordwarp::web
