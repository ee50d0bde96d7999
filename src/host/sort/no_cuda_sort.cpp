#include "sort/tally.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::sort {

Order sort_on_gpu(const KeySource& /*keys*/, const Method& /*method*/, const Context& /*context*/) {
  throw DeviceError(survey_gpus().obstacle);
}

std::uint64_t most_keys_on_gpu(const KeyShape& /*shape*/, const Method& /*method*/) {
  throw DeviceError(survey_gpus().obstacle);
}

void tally_on_gpu(std::span<const std::uint64_t> /*keys*/, const TallyJob& /*job*/,
                  const Method& /*method*/, const TallySink& /*sink*/) {
  throw DeviceError(survey_gpus().obstacle);
}

}  // namespace wordwarp::sort
