#pragma once

#include <memory>
#include <vector>

#include "train/engine.hpp"

namespace wordwarp::training {

/// Whether the CPU would take longer over so many kept tokens than a GPU takes to start.
bool outlasts_gpu_start(const TrainOptions& options, double windows, const Context& context);

/// Returns the GPUs to train on, or none for the CPU. Where the placement leaves it open, `--kernel
/// gemm` chooses a GPU, and `--profile` or `--reproducible` the CPU. A rank gets its share of the
/// GPUs that were named, or else of all on its host.
std::vector<Gpu> gpus_for(const TrainOptions& options, bool repays_start_up,
                          const Context& context);

/// Starts an engine on the GPUs that suit the job, once they have passed a trial, or else on the
/// CPU.
std::unique_ptr<Engine> start_engine(const Job& job);

}  // namespace wordwarp::training
