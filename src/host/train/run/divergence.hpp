#pragma once

#include "train/engine.hpp"

/// Both throw `DivergenceError` at a sign that training has run away.
namespace wordwarp::training {

void check_loss(const Loss& loss, const Job& job, int epoch);
void check_weights(const Job& job, int epoch);

}  // namespace wordwarp::training
