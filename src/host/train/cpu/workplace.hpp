#pragma once

#include "train/cpu/phases.hpp"
#include "train/cpu/row_copies.hpp"
#include "train/cpu/worker_watch.hpp"

namespace wordwarp::training {

/// What a kernel is given for one task. Other threads may train the shared rows meanwhile, without
/// locks.
struct Workplace {
  RowFinder input;
  RowFinder output;
  float alpha;
  PhaseMarker* phase;
  /// Null except in a simulation.
  WorkerWatch* watch;
};

}  // namespace wordwarp::training
