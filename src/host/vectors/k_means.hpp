#pragma once

#include <cstdint>
#include <vector>

#include "base/matrix.hpp"
#include "wordwarp/neighbours.hpp"

namespace wordwarp::vectors {

/// `cluster_words` for any rows. There must be at least as many as clusters.
std::vector<std::uint32_t> cluster_rows(const base::Matrix& rows, const ClusterOptions& options,
                                        const Context& context);

}  // namespace wordwarp::vectors
