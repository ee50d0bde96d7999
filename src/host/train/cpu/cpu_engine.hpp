#pragma once

#include <memory>

#include "train/cpu/worker_watch.hpp"
#include "train/engine.hpp"

namespace wordwarp::training {

/// Hogwild on the context's threads, straight on the job's weights.
std::unique_ptr<Engine> make_cpu_engine(const Job& job);

/// The same, in single precision whatever the instruction set, for checking other engines.
std::unique_ptr<Engine> make_precise_cpu_engine(const Job& job);

/// The same, with a watch in place of the threads. It must outlive the engine.
std::unique_ptr<Engine> make_watched_cpu_engine(const Job& job, WorkerWatch& watch);

}  // namespace wordwarp::training
