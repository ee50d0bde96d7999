#pragma once

#include <memory>
#include <vector>

#include "train/engine.hpp"

namespace wordwarp::training {

/// Whether the CPU would take longer over so many kept tokens than a GPU takes to start.
bool outlasts_gpu_start(const TrainOptions& options, double windows, const Context& context);

/// Asking for the GPU's other kernel asks for a GPU, and for a profile or fixed bytes for the CPU.
/// A rank gets its share of those named, or else of all that its node has.
std::vector<Gpu> gpus_for(const TrainOptions& options, bool repays_start_up,
                          const Context& context);

/// On the GPUs that suit the job, once they have passed a trial, or else on the CPU.
std::unique_ptr<Engine> start_engine(const Job& job);

}  // namespace wordwarp::training
