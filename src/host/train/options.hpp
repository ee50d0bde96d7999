#pragma once

#include <string>

#include "wordwarp/options.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::training {

Names<Model> model_names();
Names<Batching> batching_names();
Names<Kernel> kernel_names();
Names<Sync> sync_names();

/// Throws `UsageError` for options that cannot go with several ranks.
void check_cluster(const TrainOptions& options, const Context& context);

/// The model, and whatever else departs from the default: "cbow subwords hs".
std::string describe_algorithm(const TrainOptions& options);

}  // namespace wordwarp::training
