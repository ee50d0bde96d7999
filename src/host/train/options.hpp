#pragma once

#include <string>
#include <utility>
#include <vector>

#include "wordwarp/train.hpp"

namespace wordwarp::training {

/// As the flags spell them. The default is first.
template <typename Value>
using Names = std::vector<std::pair<std::string, Value>>;
Names<Model> model_names();
Names<Batching> batching_names();
Names<Kernel> kernel_names();

/// Refuses a value out of range, or a combination that makes no sense.
void check_options(const TrainOptions& options);

/// The model, and whatever else departs from the default: "cbow subwords hs".
std::string describe_algorithm(const TrainOptions& options);

}  // namespace wordwarp::training
