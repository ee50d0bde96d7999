// Built twice: against the emulator, and against the real runtime, where it needs a GPU.

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "corpus/synthetic.hpp"
#include "kernels/train_fused.hpp"
#include "support/gpu.hpp"
#include "support/training.hpp"
#include "train/cuda/cuda_engine.hpp"
#include "wordwarp/devices.hpp"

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
    if (!has_position_blocks(options) && !has_targets_by_pair(options) &&
        options.batching != Batching::kTile)
      all.push_back(options);
  }
  return all;
}

INSTANTIATE_TEST_SUITE_P(All, GpuModels, testing::ValuesIn(on_both_kernels()),
                         test::name_algorithm);

using TileKernel = test::OnGpu<testing::Test>;

TEST_F(TileKernel, AgreesForAWideWindowAndManyPieces) {
  test::StepTrial trial = test::first_order_trial({.window = 40, .negative = 2}, 8, 120);
  trial.options.subwords = SubwordOptions{1, 6, 97};
  trial.alpha = 1e-5;
  trial.origin = (std::uint64_t{1} << 32) - 50;
  trial.expect_agreement([&](const Job& job) {
    return make_cuda_engine(job, gpu, {.staleness = {{2, {kNoCeiling}, {kNoCeiling}}}});
  });
}

/// Each row must have moved by `across` times its free move, but `along` times on the axis.
void expect_damped(const base::Matrix& before, const base::Matrix& free, const base::Matrix& damped,
                   const std::vector<double>& axis, double along, double across) {
  const double square = std::inner_product(axis.begin(), axis.end(), axis.begin(), 0.0);
  for (std::size_t row = 0; row < before.rows(); ++row) {
    const auto move = [&](const base::Matrix& to, std::size_t j) -> double {
      return to.row(row)[j] - before.row(row)[j];
    };
    double on_axis = 0;
    for (std::size_t j = 0; j < axis.size(); ++j) on_axis += move(free, j) * axis[j] / square;
    for (std::size_t j = 0; j < axis.size(); ++j) {
      const double part = on_axis * axis[j];
      EXPECT_NEAR(move(damped, j), (along * part) + (across * (move(free, j) - part)), 3e-6)
          << "row " << row;
    }
  }
}

TEST_F(TileKernel, DampsTargetsMoreAlongTheMeanOfTheInputs) {
  const TrainOptions options{.dim = 5, .window = 3, .sample = 0, .batching = Batching::kTile};
  const test::MadeUpWords made_up(60, options);
  const std::vector<std::uint32_t> ids{7, 3, 20, 11};
  const auto random_weights = [&] {
    Weights weights = made_up.layout.zero_weights();
    std::mt19937 random(1);
    std::uniform_real_distribution<float> uniform(-0.3F, 0.5F);
    for (base::Matrix* matrix : {&weights.input, &weights.output}) {
      for (std::size_t row = 0; row < matrix->rows(); ++row)
        std::ranges::generate(matrix->row(row), [&] { return uniform(random); });
    }
    return weights;
  };
  constexpr float kAlpha = 1e-3F;
  const auto trained = [&](float ceiling) {
    Weights weights = random_weights();
    const Context context;
    const auto engine =
        make_cuda_engine({&options, &made_up.tables, &made_up.layout, &weights, 4, &context}, gpu,
                         {.staleness = {{1, {ceiling}, {ceiling}, 4}}});
    Batch batch = cut_batch(ids, 0, ids.size());
    batch.alpha = kAlpha;
    engine->train(batch);
    engine->drain();
    engine->store_weights();
    return weights;
  };
  const Weights before = random_weights();
  const Weights free = trained(kNoCeiling);
  const Weights damped = trained(kAlpha / 8);

  std::vector<double> inputs(options.dim);
  for (const std::uint32_t id : ids)
    std::ranges::transform(inputs, before.input.row(id), inputs.begin(), std::plus());
  expect_damped(before.input, free.input, damped.input, inputs, 0.125, 0.125);
  expect_damped(before.output, free.output, damped.output, inputs, 0.125, 0.5);
}

TEST(TileSize, IsTheOneThatTheRuleForStaleUpdatesAssumes) {
  EXPECT_EQ(kernels::FusedTrainer({Join::kNone, false, true}, 100, 5).rows_at_once(),
            kGpuTileInputs);
}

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
  TrainOptions options{
      .dim = 24, .window = 3, .sample = 0, .epochs = 2, .batching = Batching::kWindow};
  const TrainResult on_cpu = train(corpus, options, {.threads = 1});
  options.kernel = Kernel::kGemm;
  const TrainResult on_gpu = train(corpus, options);
  EXPECT_EQ(on_gpu.backend, gpu_backend_name());
  EXPECT_EQ(on_gpu.predictions, on_cpu.predictions);
  EXPECT_NEAR(on_gpu.sample_loss, on_cpu.sample_loss, 0.03 * on_cpu.sample_loss);
  EXPECT_GT(test::topic_purity(on_gpu.vectors, 80), 0.95);
}

}  // namespace
}  // namespace wordwarp::training
