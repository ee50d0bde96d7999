#pragma once

#include <cstdint>
#include <memory>

#include "train/engine.hpp"

namespace wordwarp::bench {

enum class Damping : std::uint8_t { kShippedRule, kNone };

/// Simulates a GPU's staleness on one CPU thread, at its worst: in each round, every window in
/// flight reads the same old weights, and all their updates land together. The number in flight
/// and the damping come from `plan_staleness`, as in the CUDA back end.
std::unique_ptr<training::Engine> make_lockstep_engine(const training::Job& job,
                                                       std::uint32_t capacity, Damping damping);

}  // namespace wordwarp::bench
