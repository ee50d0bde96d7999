#include "train/cuda/cuda_engine.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::training {

std::unique_ptr<Engine> make_cuda_engine(const Job& /*job*/, std::span<const Gpu> /*gpus*/,
                                         const CudaOverrides& /*overrides*/) {
  throw DeviceError(survey_gpus().obstacle);
}

void start_device(const Gpu& /*gpu*/) { throw DeviceError(survey_gpus().obstacle); }

void require_cublas() { throw DeviceError(survey_gpus().obstacle); }

std::vector<unsigned> cuda_dim_classes(const TrainOptions& /*options*/) { return {}; }

}  // namespace wordwarp::training
