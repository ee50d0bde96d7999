#pragma once

#include "train/engine.hpp"

/// Both throw `DivergenceError` at a sign that training has run away.
namespace wordwarp::training {

void check_loss(const Loss& loss, const Job& job, int epoch);
void check_weights(const Job& job, int epoch);

/// What the rates are multiplied by. It is below 1, with a note, only where a window is so wide for
/// the vocabulary that the default rate would diverge. A rate above the default is left alone.
double safe_share_of_rate(const Job& job);

}  // namespace wordwarp::training
