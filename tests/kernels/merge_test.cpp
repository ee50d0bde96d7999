// Built twice: against the emulator, and against the real runtime, where it needs GPUs.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <random>

#include "support/gpu.hpp"
#include "support/training.hpp"
#include "train/cuda/cuda_engine.hpp"
#include "wordwarp/devices.hpp"

namespace wordwarp::training {
namespace {

constexpr MergeRule kRule{0.8F, 0.25F, 0.01F};

std::vector<float> values_of(const Weights& weights) {
  std::vector<float> values;
  for (const base::Matrix* matrix : {&weights.input, &weights.output})
    values.insert(values.end(), matrix->padded().begin(), matrix->padded().end());
  return values;
}

Weights random_weights(const Layout& layout) {
  Weights weights = layout.zero_weights();
  std::mt19937 random(1);
  std::uniform_real_distribution<float> values(-0.3F, 0.3F);
  for (base::Matrix* matrix : {&weights.input, &weights.output}) {
    for (std::size_t row = 0; row < matrix->rows(); ++row)
      std::ranges::generate(matrix->row(row), [&] { return values(random); });
  }
  return weights;
}

/// The rule, in plain doubles, on rows of `stride` values.
std::vector<double> merge_by_hand(const std::vector<float>& before,
                                  const std::vector<std::vector<float>>& replicas,
                                  std::size_t stride) {
  std::vector<double> merged(before.begin(), before.end());
  for (std::size_t row = 0; row < before.size(); row += stride) {
    std::vector<double> sum(stride);
    double apart = 0;
    double together = 0;
    for (std::size_t j = 0; j < stride; ++j) {
      for (const std::vector<float>& replica : replicas) {
        const double change = replica[row + j] - before[row + j];
        sum[j] += change;
        apart += change * change;
      }
      together += sum[j] * sum[j];
    }
    for (std::size_t j = 0; j < stride; ++j)
      merged[row + j] +=
          sum[j] * (together > 0 ? std::clamp<double>(
                                       std::min(apart / together, kRule.small_squares / apart),
                                       kRule.least, kRule.most)
                                 : 0);
  }
  return merged;
}

class Cards : public test::OnGpu<testing::TestWithParam<int>> {};

TEST_P(Cards, MergeTheirSharesOfABatchByTheRule) {
  const std::size_t count = GetParam();
  if (emulator_counts()) setenv("WORDWARP_EMULATED_GPUS", "4", 1);
  std::vector<Gpu> gpus = device::choose_gpus({.all_devices = true}, true, {});
  if (gpus.size() < count) GTEST_SKIP() << "needs " << count << " GPUs";
  gpus.resize(count);
  for (Gpu& each : gpus) each.multiprocessors = 1;  // So that the first batch is shared evenly.

  const TrainOptions options{.dim = 37, .window = 2, .sample = 0};
  const test::MadeUpWords words(20, options);
  const std::vector<std::uint32_t> ids = test::random_ids(12 * count, 20, 1);
  const Context context{.threads = 1};
  const CudaOverrides in_order{.staleness = {{1, {1e30F}, {1e30F}}}};
  Weights weights = random_weights(words.layout);
  const std::vector<float> before = values_of(weights);
  const Job job{&options, &words.tables, &words.layout, &weights, ids.size(), &context};

  std::vector<std::vector<float>> alone;
  for (std::size_t i = 0; i < count; ++i) {
    const auto engine = make_cuda_engine(job, gpu, in_order);
    engine->train({.ids = ids, .begin = 12 * i, .end = 12 * (i + 1), .alpha = 0.1});
    engine->drain();
    engine->store_weights();
    alone.push_back(values_of(std::exchange(weights, random_weights(words.layout))));
  }

  const auto engine = make_cuda_engine(job, gpus, in_order);
  const Selection all{{{7, 0}, {13, 7}}, {{0, 3, 3}, {3, 0, 17}}};
  const auto replicas = engine->replicate(all.floats(weights));
  engine->train({.ids = ids, .end = ids.size(), .alpha = 0.1});
  replicas->pack(all);
  replicas->apply_own_sum(kRule);
  engine->drain();
  engine->store_weights();

  EXPECT_EQ(engine->words_by_replica(), std::vector<std::uint64_t>(count, 12));
  const std::vector<double> expected = merge_by_hand(before, alone, weights.input.stride());
  const std::vector<float> actual = values_of(weights);
  EXPECT_NE(actual, before);
  for (std::size_t i = 0; i < actual.size(); ++i) ASSERT_NEAR(actual[i], expected[i], 1e-6) << i;
}

INSTANTIATE_TEST_SUITE_P(Merge, Cards, testing::Values(1, 2, 4));

}  // namespace
}  // namespace wordwarp::training
