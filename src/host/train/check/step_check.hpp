#pragma once

#include "train/run/driver.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::training {

/// Engines differ in the order of their updates, which at a small rate shows only in the square of
/// that rate. A wrong sum, sign or sample is far above this.
inline constexpr double kStepTolerance = 0.02;

/// Trains a few sentences from the same random weights on two engines, with the options' algorithm
/// and dimension. Returns the largest difference in the weights' changes or the loss, relative to
/// the first engine's; infinity if a value is not finite or the engines trained different windows.
double compare_small_step(const TrainOptions& options, const EngineFactory& trusted,
                          const EngineFactory& tested);

}  // namespace wordwarp::training
