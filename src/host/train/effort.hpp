#pragma once

#include <cstdint>

#include "wordwarp/train.hpp"

namespace wordwarp::training {

/// The epochs and subsampling that suit a corpus of so many tokens.
Effort effort_for_size(std::uint64_t tokens, const TrainOptions& options = {});

}  // namespace wordwarp::training
