#pragma once

#include <cstdint>
#include <optional>

#include "wordwarp/train.hpp"

namespace wordwarp::training {

/// For a corpus of so many tokens.
Effort effort_for_size(std::uint64_t tokens, const TrainOptions& options = {});

/// What `effort_for` would choose, if the options' epochs fall far short of that.
std::optional<Effort> advise_effort(const Corpus& corpus, const TrainOptions& options);

}  // namespace wordwarp::training
