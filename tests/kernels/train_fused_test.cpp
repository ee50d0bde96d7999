// Built twice: against the emulator, and against the real runtime, where it needs a GPU.

#include <gtest/gtest.h>

#include <tuple>

#include "base/token_id.hpp"
#include "corpus/synthetic.hpp"
#include "kernels/train_fused.hpp"
#include "support/gpu.hpp"
#include "support/helpers.hpp"
#include "support/training.hpp"
#include "train/check/step_check.hpp"
#include "train/cpu/cpu_engine.hpp"
#include "train/cuda/cuda_engine.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::training {
namespace {

constexpr float kNoCeiling = 1e30F;

class FusedKernel : public test::OnGpu<testing::TestWithParam<Model>> {
 protected:
  /// With one window in flight the order is fixed, on a real GPU too.
  void expect_agreement(test::StepTrial trial, CudaOverrides overrides = {}) const {
    trial.options.model = GetParam();
    trial.outputs_at_once =
        kernels::FusedTrainer({Join::kNone, true, false}, trial.options.dim, 1).rows_at_once();
    if (!overrides.staleness) overrides.staleness = {1, {kNoCeiling}, {kNoCeiling}};
    trial.expect_agreement([&](const Job& job) { return make_cuda_engine(job, gpu, overrides); });
  }
};

TEST_P(FusedKernel, AgreesWithTheScalarReference) {
  for (const int dim : {1, 37, 100, 128, 300}) {
    SCOPED_TRACE(dim);
    expect_agreement({{.dim = dim, .sample = 0}, test::random_ids(30, 60, 1)});
  }
}

TEST_P(FusedKernel, AgreesAcrossTheFourBillionthToken) {
  expect_agreement({.options = {.dim = 8, .sample = 1e-2},
                    .ids = test::random_ids(200, 60, 1),
                    .origin = (std::uint64_t{1} << 32) - 100});
}

TEST_P(FusedKernel, AgreesAtBothEdgesOfEveryKernel) {
  unsigned narrowest = 1;
  for (const unsigned widest : cuda_dim_classes({})) {
    for (const unsigned dim : {std::exchange(narrowest, widest + 1), widest}) {
      SCOPED_TRACE(dim);
      expect_agreement({{.dim = static_cast<int>(dim), .window = 2, .negative = 7, .sample = 0},
                        test::random_ids(8, 60, 2)});
    }
  }
  EXPECT_EQ(narrowest, 2049);
}

TEST_P(FusedKernel, AgreesForAnyNumberOfNegatives) {
  for (const int negative : {1, 2, 6, 11, 25}) {
    SCOPED_TRACE(negative);
    expect_agreement({{.dim = 20, .negative = negative, .sample = 0}, test::random_ids(20, 60, 3)});
  }
}

TEST_P(FusedKernel, TrainsTheSameWindowsHoweverTheTextIsCut) {
  for (const auto& [batch_tokens, sample] : {std::pair{700, 1e-3}, {97, 1e-2}, {350, 2e-5}}) {
    SCOPED_TRACE(batch_tokens);
    expect_agreement(
        {{.dim = 8, .window = 7, .sample = sample}, test::random_ids(700, 60, batch_tokens)},
        {.batch_tokens = batch_tokens});
  }
}

TEST_P(FusedKernel, HoldsTheWidestWindowInOneLongSentence) {
  std::vector<std::uint32_t> ids = test::random_ids(600, 60, 4);
  for (std::uint32_t& id : ids) id = base::word_of(id);
  expect_agreement({.options = {.dim = 4, .window = 100, .negative = 1, .sample = 0},
                    .ids = ids,
                    .alpha = 0.002,
                    .tolerance = 2e-3});
}

TEST_P(FusedKernel, HoldsFrequentRowsToTheirCeilings) {
  constexpr float kAlpha = 1e-3F;
  expect_agreement({.options = {.dim = 16, .sample = 0},
                    .ids = {0, 9, 0, 14, 20},
                    .alpha = kAlpha,
                    .tolerance = 0.02,
                    .first_input_share = 0.5,
                    .first_output_share = 0.25},
                   {.staleness = {{1, {kAlpha / 2, kNoCeiling}, {kAlpha / 4, kNoCeiling}}}});
}

TEST_P(FusedKernel, LearnsTopicsAndEndsNearTheCpu) {
  const Corpus corpus = corpus::make_synthetic(160, 10'000, 1);
  TrainOptions options{.model = GetParam(),
                       .dim = 24,
                       .window = 3,
                       .sample = 0,
                       .epochs = 2,
                       .batching = Batching::kWindow};
  const TrainResult on_cpu = train(corpus, options, {.threads = 1});
  options.placement.backend = Backend::kCuda;
  const TrainResult on_gpu = train(corpus, options);

  EXPECT_EQ(on_gpu.backend, emulator_counts() ? "cuda-emulated" : "cuda");
  EXPECT_EQ(on_gpu.predictions, on_cpu.predictions);
  EXPECT_LT(on_gpu.loss.back(), 0.9 * on_gpu.loss.front());
  EXPECT_NEAR(on_gpu.sample_loss, on_cpu.sample_loss, 0.03 * on_cpu.sample_loss);
  EXPECT_GT(test::topic_purity(on_gpu.vectors, 80), 0.95);
}

TEST_P(FusedKernel, TheTrialStepRejectsAWrongUpdate) {
  const auto difference = [&](float ceiling) {
    return compare_small_step({.model = GetParam()}, make_precise_cpu_engine, [&](const Job& job) {
      return make_cuda_engine(job, gpu, {.staleness = {{1, {kNoCeiling}, {ceiling}}}});
    });
  };
  EXPECT_LT(difference(kNoCeiling), kStepTolerance / 2);
  EXPECT_GT(difference(1.8e-4F), kStepTolerance);  // A tenth under the trial's rate.
}

INSTANTIATE_TEST_SUITE_P(Models, FusedKernel, testing::Values(Model::kSkipGram, Model::kCbow),
                         [](const auto& model) {
                           return model.param == Model::kCbow ? "Cbow" : "SkipGram";
                         });

}  // namespace
}  // namespace wordwarp::training
