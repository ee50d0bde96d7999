#pragma once

#include <memory>
#include <optional>

#include "train/cpu/sharing.hpp"
#include "train/cpu/worker_watch.hpp"
#include "train/engine.hpp"

namespace wordwarp::training {

/// What the engine would otherwise work out for itself.
struct CpuOverrides {
  /// Forbids bfloat16, even where the CPU has it.
  bool single_precision = false;
  std::optional<Sharing> sharing;
  /// Takes the place of the threads. It must outlive the engine.
  WorkerWatch* watch = nullptr;
};

/// Trains on the context's threads. The job's weights are up to date after every batch.
std::unique_ptr<Engine> make_cpu_engine_with(const Job& job, const CpuOverrides& overrides);
inline std::unique_ptr<Engine> make_cpu_engine(const Job& job) {
  return make_cpu_engine_with(job, {});
}

/// The CPU engine in single precision, against which other engines are checked.
inline std::unique_ptr<Engine> make_precise_cpu_engine(const Job& job) {
  return make_cpu_engine_with(job, {.single_precision = true});
}

}  // namespace wordwarp::training
