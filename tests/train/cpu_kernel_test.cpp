#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/simd.hpp"
#include "corpus/synthetic.hpp"
#include "support/helpers.hpp"
#include "support/training.hpp"
#include "train/cpu/cpu_engine.hpp"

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
    base::use_simd_target(target);
    ASSERT_EQ(base::simd_target(), target);
  }
  void TearDown() override { base::use_simd_target("auto"); }

  static void expect_agreement(test::StepTrial trial) {
    trial.options.model = std::get<1>(GetParam());
    trial.inputs_at_once = 200;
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
  expect_agreement({.options = {.dim = 9, .window = 100, .sample = 0},
                    .ids = distinct_words(400),
                    .words = 400,
                    .alpha = 0.002,
                    .tolerance = 1e-3});
}

TEST_P(CpuKernel, AgreesThroughThePrivateCopiesOfSeveralThreads) {
  // Sixteen tokens are one piece, so one thread does it all and nothing races.
  expect_agreement({.options = {.dim = 37, .negative = 25, .sample = 0},
                    .ids = distinct_words(16),
                    .threads = 3});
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
  const test::StepTrial trial{.options = {.sample = 0}, .ids = ids, .inputs_at_once = 200};
  trial.expect_agreement(make_precise_cpu_engine);
}

using CpuModels = testing::TestWithParam<TrainOptions>;

TEST_P(CpuModels, AgreeWithTheScalarReferenceOnEveryInstructionSet) {
  for (const std::string& target : base::simd_targets()) {
    base::use_simd_target(target);
    for (const int dim : {1, 37, 130}) {
      SCOPED_TRACE(target + " " + std::to_string(dim));
      expect_cpu_agrees(test::first_order_trial(GetParam(), dim, 300));
    }
  }
  base::use_simd_target("auto");
}

TEST_P(CpuModels, AgreeThroughThePrivateCopiesOfSeveralThreads) {
  test::StepTrial trial = test::first_order_trial(GetParam(), 20, 16);
  trial.threads = 2;
  trial.expect_agreement(make_precise_cpu_engine);
}

TEST_P(CpuModels, LearnTopics) {
  TrainOptions options = GetParam();
  options.dim = 24;
  options.combine_tokens = 5000;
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
