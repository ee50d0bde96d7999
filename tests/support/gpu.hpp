#pragma once

#include <gtest/gtest.h>

#include "device/choose.hpp"
#include "device/resources.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::test {

/// A fixture whose tests are skipped where there is no GPU, real or emulated.
template <typename Test>
class OnGpu : public Test {
 protected:
  void SetUp() override {
    if (const auto obstacle = why_no_gpu({})) GTEST_SKIP() << "needs a GPU: " << *obstacle;
    gpu = device::choose_gpus({Backend::kCuda}, true, {}).front();
    device::use_device(gpu.id);
  }

  Gpu gpu;
};

}  // namespace wordwarp::test
