#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "train/engine.hpp"
#include "train/staleness.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::training {

/// What the engine would otherwise work out for itself.
struct CudaOverrides {
  std::optional<std::size_t> batch_tokens;
  std::optional<StalenessPlan> staleness;
};

/// Keeps the weights on the device and streams the corpus to it, so only the model has to fit.
std::unique_ptr<Engine> make_cuda_engine(const Job& job, const Gpu& gpu,
                                         const CudaOverrides& overrides = {});

/// Dimensions that between them run every kernel.
std::vector<unsigned> cuda_dim_classes();

}  // namespace wordwarp::training
