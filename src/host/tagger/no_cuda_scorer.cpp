#include "tagger/scorer.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::tagger {

ScorerFactory upload_model(const Model& /*model*/, const Gpu& /*gpu*/) {
  throw DeviceError(survey_gpus().obstacle);
}

}  // namespace wordwarp::tagger
