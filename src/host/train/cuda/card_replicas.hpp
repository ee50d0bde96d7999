#pragma once

#include <memory>
#include <span>

#include "train/cuda/card.hpp"
#include "train/merge/replicas.hpp"

namespace wordwarp::training {

/// Sums over the cards by NCCL or, if that cannot start, through the host, with a note to the user.
/// The cards must still hold the job's weights.
std::unique_ptr<Replicas> make_card_replicas(const Job& job,
                                             std::span<const std::unique_ptr<Card>> cards,
                                             std::size_t most_floats);

}  // namespace wordwarp::training
