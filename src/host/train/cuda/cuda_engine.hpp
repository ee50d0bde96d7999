#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "train/engine.hpp"
#include "train/run/staleness.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::training {

/// What the engine would otherwise work out for itself.
struct CudaOverrides {
  std::optional<std::size_t> batch_tokens;
  std::optional<StalenessPlan> staleness;
};

/// Keeps the weights on each device, and the corpus too if it fits. Otherwise it streams the
/// corpus.
std::unique_ptr<Engine> make_cuda_engine(const Job& job, std::span<const Gpu> gpus,
                                         const CudaOverrides& overrides = {});
inline std::unique_ptr<Engine> make_cuda_engine(const Job& job, const Gpu& gpu,
                                                const CudaOverrides& overrides = {}) {
  return make_cuda_engine(job, std::span(&gpu, 1), overrides);
}

/// Makes CUDA's context for it, which takes tenths of a second the first time.
void start_device(const Gpu& gpu);

/// Loads cuBLAS now. Throws `DeviceError` if it is not there.
void require_cublas();

/// Dimensions that between them run every kernel that such options can choose.
std::vector<unsigned> cuda_dim_classes(const TrainOptions& options);

}  // namespace wordwarp::training
