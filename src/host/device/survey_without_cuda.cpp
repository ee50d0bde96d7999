#include "wordwarp/devices.hpp"

namespace wordwarp {

GpuSurvey survey_gpus() {
  return {.obstacle = "this program was built without CUDA; install the CUDA toolkit and rebuild"};
}

}  // namespace wordwarp
