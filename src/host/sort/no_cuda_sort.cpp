#include "sort/sort.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::sort {

Order sort_on_gpu(const KeySource& /*keys*/, const Method& /*method*/, const Context& /*context*/) {
  throw DeviceError(survey_gpus().obstacle);
}

}  // namespace wordwarp::sort
