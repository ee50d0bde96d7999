#pragma once

#include <string>

#include "base/names.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::training {

base::Names<Model> model_names();
base::Names<Batching> batching_names();
base::Names<Kernel> kernel_names();
base::Names<Sync> sync_names();

/// Refuses a value out of range, or a combination that makes no sense.
void check_options(const TrainOptions& options);

/// The same for what cannot go with several ranks.
void check_cluster(const TrainOptions& options, const Context& context);

/// The model, and whatever else departs from the default: "cbow subwords hs".
std::string describe_algorithm(const TrainOptions& options);

}  // namespace wordwarp::training
