#include "vectors/nearest.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::vectors {

void require_cuda_finder() { throw DeviceError(survey_gpus().obstacle); }

std::unique_ptr<NearestFinder> make_cuda_finder(const base::Matrix& /*rows*/, const Gpu& /*gpu*/,
                                                const Context& /*context*/,
                                                std::uint64_t /*memory_bytes*/) {
  throw DeviceError(survey_gpus().obstacle);
}

}  // namespace wordwarp::vectors
