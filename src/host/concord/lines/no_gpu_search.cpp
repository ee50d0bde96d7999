#include "concord/lines/gpu_search.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::concord {

GpuSearch search_on_gpu(const HitLines& /*lines*/, const Phrase& /*phrase*/,
                        std::span<const SortKey> /*keys*/, const sort::Method& /*method*/,
                        const Context& /*context*/) {
  throw DeviceError(survey_gpus().obstacle);
}

}  // namespace wordwarp::concord
