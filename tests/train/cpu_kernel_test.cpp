#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/simd.hpp"
#include "corpus/synthetic.hpp"
#include "support/helpers.hpp"
#include "support/training.hpp"
#include "train/cpu/cpu_engine.hpp"
#include "wordwarp/machine.hpp"

namespace wordwarp::training {
namespace {

/// A factor cut to bfloat16 is off by up to one part in 128.
void expect_cpu_agrees(test::StepTrial trial) {
  if (base::simd_uses_bf16()) trial.tolerance = std::max(trial.tolerance, 1.5e-2);
  trial.expect_agreement(make_cpu_engine);
}

class CpuKernel : public testing::TestWithParam<std::tuple<std::string, Model>> {
 protected:
  void SetUp() override {
    const std::string& target = std::get<0>(GetParam());
    if (std::ranges::count(base::simd_targets(), target) == 0) {
      GTEST_SKIP() << "this CPU has no " << target;
    }
    use_simd_target(target);
    ASSERT_EQ(simd_target(), target);
  }
  void TearDown() override { use_simd_target("auto"); }

  static void expect_agreement(test::StepTrial trial) {
    trial.options.model = std::get<1>(GetParam());
    trial.options.batching = Batching::kWindow;
    trial.inputs_at_once = 16;
    expect_cpu_agrees(trial);
  }

  /// Tiles for skip-gram, and the kernel for pooled means for CBOW.
  static void expect_fastest_agrees(const TrainOptions& options, std::size_t tokens,
                                    double alpha = 2e-5, std::uint64_t origin = 0) {
    test::StepTrial trial{.options = options,
                          .ids = test::random_ids(tokens, 60, 6),
                          .alpha = alpha,
                          .tolerance = 5e-3,
                          .origin = origin};
    trial.options.model = std::get<1>(GetParam());
    trial.options.sample = 1e-2;
    expect_cpu_agrees(trial);
  }

  /// A word that stands twice in the ring is updated in another order than in the reference.
  static std::vector<std::uint32_t> distinct_words(std::size_t count) {
    std::vector<std::uint32_t> ids(count);
    std::iota(ids.begin(), ids.end(), 0);
    return ids;
  }
};

TEST_P(CpuKernel, AgreesWithTheScalarReference) {
  for (const int dim : {1, 16, 17, 37, 64, 80, 96, 100, 128, 129, 225, 300, 2048}) {
    SCOPED_TRACE(dim);
    expect_agreement({{.dim = dim, .sample = 0}, distinct_words(40)});
  }
}

TEST_P(CpuKernel, AgreesAcrossTheFourBillionthToken) {
  expect_agreement({.options = {.dim = 8, .sample = 0},
                    .ids = distinct_words(40),
                    .origin = (std::uint64_t{1} << 32) - 20});
}

TEST_P(CpuKernel, AgreesForAnyNumberOfNegatives) {
  for (const int negative : {1, 2, 3, 4, 6, 11, 25}) {
    SCOPED_TRACE(negative);
    expect_agreement({{.dim = 20, .negative = negative, .sample = 0}, distinct_words(40)});
  }
}

TEST_P(CpuKernel, AgreesAtTheNarrowestAndWidestWindow) {
  expect_agreement({{.dim = 9, .window = 1, .sample = 0}, distinct_words(40)});
  // At a low rate, since the ring's order puts other inputs into each product of 16.
  expect_agreement({.options = {.dim = 9, .window = 100, .sample = 0},
                    .ids = distinct_words(400),
                    .words = 400,
                    .alpha = 2e-4,
                    .tolerance = 5e-3});
}

TEST_P(CpuKernel, TheFastestAgreesAtAnyWidth) {
  for (const int dim : {1, 4, 16, 17, 37, 64, 80, 96, 100, 128, 129, 225, 300, 2048}) {
    SCOPED_TRACE(dim);
    expect_fastest_agrees({.dim = dim}, 70, 1e-4);
  }
}

TEST_P(CpuKernel, TheFastestAgreesForAnyWindowAndNegatives) {
  for (const auto& [window, negative] :
       {std::pair{1, 1}, {2, 4}, {8, 5}, {9, 6}, {3, 11}, {5, 12}, {30, 2}, {100, 3}, {2, 100}}) {
    SCOPED_TRACE(std::to_string(window) + " " + std::to_string(negative));
    expect_fastest_agrees(
        {.dim = 9, .window = window, .negative = negative, .fixed_window = window == 3}, 300);
  }
}

TEST_P(CpuKernel, TheFastestAgreesOverManySetsOfNegativesAcrossTheFourBillionthToken) {
  expect_fastest_agrees({.dim = 8}, 5000, 2e-5, (std::uint64_t{1} << 32) - 2500);
}

TEST_P(CpuKernel, AgreesToFirstOrderWhereWordsRepeat) {
  expect_agreement({.options = {.dim = 33, .sample = 3e-3},
                    .ids = test::random_ids(3000, 60, 5),
                    .alpha = 2e-4,
                    .tolerance = 2e-3});
}

TEST(CpuEngine, ThatChecksOthersKeepsSinglePrecision) {
  std::vector<std::uint32_t> ids(40);
  std::iota(ids.begin(), ids.end(), 0);
  const test::StepTrial trial{
      .options = {.sample = 0, .batching = Batching::kWindow}, .ids = ids, .inputs_at_once = 16};
  trial.expect_agreement(make_precise_cpu_engine);
}

using CpuModels = testing::TestWithParam<TrainOptions>;

TEST_P(CpuModels, AgreeWithTheScalarReferenceOnEveryInstructionSet) {
  for (const std::string& target : base::simd_targets()) {
    use_simd_target(target);
    for (const int dim : {1, 37, 130}) {
      SCOPED_TRACE(target + " " + std::to_string(dim));
      expect_cpu_agrees(test::first_order_trial(GetParam(), dim, 300));
    }
  }
  use_simd_target("auto");
}

/// With half of the rows copied, or in rounds with all, and the first of each matrix held back.
TEST_P(CpuModels, AgreeThroughPrivateCopies) {
  for (const bool in_rounds : {false, true}) {
    test::StepTrial trial = test::first_order_trial(GetParam(), 20, 300);
    trial.threads = in_rounds ? 3 : 1;
    // The order of the updates differs more than usual.
    trial.alpha /= 2;
    trial.tolerance *= 2;
    trial.first_input_share = 0.5;
    trial.first_output_share = 0.25;
    trial.expect_agreement([&](const Job& job) {
      const auto copied = [&](const base::Matrix& matrix) {
        return static_cast<std::uint32_t>(matrix.rows() / (in_rounds ? 1 : 2));
      };
      const auto alpha = static_cast<float>(trial.alpha);
      const Sharing sharing{4,
                            in_rounds,
                            32,
                            {copied(job.weights->input), {alpha / 2}, 1, 0.25},
                            {copied(job.weights->output), {alpha / 100}, 1, 0.25}};
      return make_cpu_engine_with(job, {.single_precision = true, .sharing = sharing});
    });
  }
}

TEST_P(CpuModels, LearnTopics) {
  TrainOptions options = GetParam();
  options.dim = 24;
  options.combine_tokens = 5000;
  // The made-up words share their n-grams across topics, which takes longer to unlearn.
  if (options.subwords) options.epochs = 12;
  options.placement.backend = Backend::kCpu;
  const TrainResult result =
      train(corpus::make_synthetic(400, 100'000, 1), options, {.threads = 2});
  EXPECT_LT(result.loss.back(), result.loss.front());
  EXPECT_GT(test::topic_purity(result.vectors, 200), 0.85);
}

TEST_P(CpuModels, TakeAVocabularyOfOneWord) {
  const test::Folder folder;
  const Corpus corpus = Corpus::read(std::array{folder.write("text", test::repeat("a ", 50))});
  TrainOptions options = GetParam();
  options.sample = 0;
  options.keep_output = true;
  EXPECT_GT(train(corpus, options).predictions, 0);
}

INSTANTIATE_TEST_SUITE_P(All, CpuModels, testing::ValuesIn(test::algorithms()),
                         test::name_algorithm);

INSTANTIATE_TEST_SUITE_P(Targets, CpuKernel,
                         testing::Combine(testing::Values("avx512bf16", "avx512", "avx2", "sse4",
                                                          "neon", "portable"),
                                          testing::Values(Model::kSkipGram, Model::kCbow)),
                         [](const auto& both) {
                           return std::get<0>(both.param) +
                                  (std::get<1>(both.param) == Model::kCbow ? "Cbow" : "SkipGram");
                         });

}  // namespace
}  // namespace wordwarp::training
