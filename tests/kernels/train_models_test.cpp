// Built twice: against the emulator, and against the real runtime, where it needs a GPU.

#include <gtest/gtest.h>

#include "corpus/synthetic.hpp"
#include "device/emulation.hpp"
#include "support/gpu.hpp"
#include "support/training.hpp"
#include "train/cuda/cuda_engine.hpp"

namespace wordwarp::training {
namespace {

constexpr float kNoCeiling = 1e30F;

class GpuModels : public test::OnGpu<testing::TestWithParam<TrainOptions>> {
 protected:
  void expect_agreement(const test::StepTrial& trial, CudaOverrides overrides = {}) const {
    if (!overrides.staleness) overrides.staleness = {5, {kNoCeiling}, {kNoCeiling}};
    trial.expect_agreement([&](const Job& job) { return make_cuda_engine(job, gpu, overrides); });
  }
};

TEST_P(GpuModels, AgreeWithTheScalarReference) {
  expect_agreement(test::first_order_trial(GetParam(), 37, 300),
                   {.batch_tokens = 2 * GetParam().combine_tokens});
}

TEST_P(GpuModels, AgreeAtBothEdgesOfEveryKernel) {
  unsigned narrowest = 1;
  for (const unsigned widest : cuda_dim_classes(GetParam())) {
    for (const unsigned dim : {std::exchange(narrowest, widest + 1), widest}) {
      SCOPED_TRACE(dim);
      test::StepTrial trial = test::first_order_trial(GetParam(), static_cast<int>(dim), 5);
      trial.options.sample = 0;
      expect_agreement(trial);
    }
  }
}

TEST_P(GpuModels, HoldFrequentRowsToTheirCeilings) {
  test::StepTrial trial = test::first_order_trial(GetParam(), 8, 40);
  const auto alpha = static_cast<float>(trial.alpha);
  trial.options.sample = 0;
  trial.first_input_share = 0.5;
  trial.first_output_share = 0.25;
  expect_agreement(trial, {.staleness = {{2, {alpha / 2, kNoCeiling}, {alpha / 4, kNoCeiling}}}});
}

std::vector<TrainOptions> on_both_kernels() {
  std::vector<TrainOptions> all = test::algorithms();
  for (TrainOptions options : test::algorithms()) {
    options.kernel = Kernel::kGemm;
    if (!has_position_blocks(options) && !has_targets_by_pair(options)) all.push_back(options);
  }
  return all;
}

INSTANTIATE_TEST_SUITE_P(All, GpuModels, testing::ValuesIn(on_both_kernels()),
                         test::name_algorithm);

using GemmKernel = test::OnGpu<testing::Test>;

TEST_F(GemmKernel, TakesOneExactStepForAWindow) {
  for (const Model model : {Model::kSkipGram, Model::kCbow}) {
    const test::StepTrial trial{.options = {.model = model,
                                            .dim = 200,
                                            .negative = 25,
                                            .sample = 0,
                                            .kernel = Kernel::kGemm},
                                .ids = test::random_ids(20, 60, 1),
                                .inputs_at_once = 200,
                                .outputs_at_once = 26};
    trial.expect_agreement([&](const Job& job) {
      return make_cuda_engine(job, gpu, {.staleness = {{1, {kNoCeiling}, {kNoCeiling}}}});
    });
  }
}

TEST_F(GemmKernel, LearnsTopicsAndEndsNearTheCpu) {
  const Corpus corpus = corpus::make_synthetic(160, 10'000, 1);
  TrainOptions options{.dim = 24, .window = 3, .sample = 0, .epochs = 2};
  const TrainResult on_cpu = train(corpus, options, {.threads = 1});
  options.kernel = Kernel::kGemm;
  const TrainResult on_gpu = train(corpus, options);
  EXPECT_EQ(on_gpu.backend, device::gpu_backend_name());
  EXPECT_EQ(on_gpu.predictions, on_cpu.predictions);
  EXPECT_NEAR(on_gpu.sample_loss, on_cpu.sample_loss, 0.03 * on_cpu.sample_loss);
  EXPECT_GT(test::topic_purity(on_gpu.vectors, 80), 0.95);
}

}  // namespace
}  // namespace wordwarp::training
