#include "wordwarp/train.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <numbers>

#include "corpus/synthetic.hpp"
#include "lockstep_engine.hpp"
#include "support/helpers.hpp"
#include "support/training.hpp"
#include "train/effort.hpp"
#include "train/options.hpp"
#include "train/run/staleness.hpp"
#include "vectors/table.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::training {
namespace {

constexpr Context* kNoContext = nullptr;

TrainOptions on_cpu(TrainOptions options) {
  options.placement.backend = Backend::kCpu;
  return options;
}

TEST(Train, LearnsTopicsOnSeveralThreads) {
  const Corpus corpus = corpus::make_synthetic(800, 200'000, 1);
  for (const Model model : {Model::kSkipGram, Model::kCbow}) {
    const TrainResult result = train(corpus, on_cpu({.model = model, .dim = 32}), {.threads = 3});
    ASSERT_EQ(result.loss.size(), 5);
    EXPECT_LT(result.loss.front(), 6 * std::numbers::ln2);
    EXPECT_LT(result.loss.back(), result.loss.front());
    EXPECT_GT(test::topic_purity(result.vectors, 400), 0.99);
    EXPECT_EQ(result.words_by_worker, std::vector<std::uint64_t>{1'000'000});
  }
}

TEST(Train, OneThreadAndASeedFixEveryByte) {
  const Corpus corpus = corpus::make_synthetic(400, 30'000, 1);
  const auto weights = [&](std::uint64_t seed) {
    const Vectors vectors = train(corpus, on_cpu({.seed = seed}), {.threads = 1}).vectors;
    return std::vector(vectors.table().rows.padded().begin(), vectors.table().rows.padded().end());
  };
  EXPECT_EQ(weights(7), weights(7));
  EXPECT_NE(weights(7), weights(8));
}

TEST(Train, TrainsEveryWindowOfEveryEpochOnAnyNumberOfThreads) {
  const Corpus corpus = corpus::make_synthetic(400, 50'000, 1);
  for (const unsigned threads : {1, 2, 7}) {
    // A sentence of 25 words has 24 neighbouring pairs, each trained in both directions.
    const TrainOptions options = on_cpu({.dim = 4, .window = 1, .sample = 0, .epochs = 3});
    EXPECT_EQ(train(corpus, options, {.threads = threads}).predictions, 3 * 2000 * 48);
  }
}

/// Records the rates that the driver asks for.
class ScheduleSpy final : public Engine {
 public:
  explicit ScheduleSpy(std::vector<double>& rates) : rates_(&rates) {}
  [[nodiscard]] std::string backend() const override { return "spy"; }
  [[nodiscard]] std::string hardware() const override { return "none"; }
  [[nodiscard]] Batching batching() const override { return Batching::kWindow; }
  [[nodiscard]] std::size_t batch_tokens() const override { return 5000; }
  Loss train(const Batch& batch) override {
    rates_->push_back(batch.alpha_at(batch.begin));
    return {};
  }

 private:
  std::vector<double>* rates_;
};

TEST(Train, TheRateFallsInALineOverAllEpochs) {
  std::vector<double> rates;
  run_training(corpus::make_synthetic(80, 10'000, 1), {.epochs = 2, .alpha = 0.04}, {},
               [&](const Job&) { return std::make_unique<ScheduleSpy>(rates); });
  ASSERT_EQ(rates.size(), 4);
  for (int i = 0; i < 4; ++i) EXPECT_NEAR(rates[i], 0.04 - (0.01 * i), 1e-5);
}

TEST(Train, TheRateFallsToItsMinimum) {
  std::vector<double> rates;
  run_training(corpus::make_synthetic(80, 10'000, 1),
               {.epochs = 1, .alpha = 0.04, .min_alpha = 0.02}, {},
               [&](const Job&) { return std::make_unique<ScheduleSpy>(rates); });
  EXPECT_NEAR(rates.at(1), 0.03, 1e-6);
}

TEST(Train, StopsWhenItDiverges) {
  const Corpus corpus = corpus::make_synthetic(400, 30'000, 1);
  for (const Model model : {Model::kSkipGram, Model::kCbow}) {
    for (const double alpha : {5.0, 1e4}) {
      EXPECT_THROW(train(corpus, on_cpu({.model = model, .alpha = alpha})), DivergenceError);
    }
  }
}

TEST(Train, NoWindowOrNumberOfNegativesDivergesAtTheDefaultRate) {
  const test::Folder folder;
  const Corpus three_words =
      Corpus::read(std::array{folder.write("text", test::repeat("a b c ", 200))});
  for (TrainOptions options : test::algorithms()) {
    if (options.batching == Batching::kPair) continue;  // It is the slowest, and the gentlest.
    for (const auto& [window, negative] : {std::pair{100, 5}, {100, 40}, {17, 40}, {1, 1000}}) {
      options.dim = 16;
      options.sample = 0;
      options.epochs = 2;
      options.window = window;
      if (options.negative > 0) options.negative = negative;
      EXPECT_NO_THROW(train(three_words, on_cpu(options), {.threads = 1}))
          << describe_algorithm(options) << " " << window << " " << negative;
    }
  }
}

TEST(Train, CanBeCancelledFromAWorker) {
  std::atomic<int> polls = 0;
  const Context context{.threads = 2, .is_cancelled = [&] { return ++polls > 20; }};
  EXPECT_THROW(train(corpus::make_synthetic(400, 30'000, 1), on_cpu({.epochs = 1000}), context),
               Cancelled);
}

TEST(Train, RefusesOptionsOutOfRange) {
  for (const TrainOptions& options : {TrainOptions{.dim = 2049},
                                      {.window = 0},
                                      {.negative = 1001},
                                      {.sample = -1},
                                      {.epochs = 0},
                                      {.alpha = std::nan("")}}) {
    EXPECT_THROW(check(options), UsageError);
  }
}

TEST(Effort, RisesAsTheCorpusShrinksAndIsTheUsualForALargeOne) {
  for (const std::uint64_t large : {12'000'000ULL, 17'000'000ULL, 1ULL << 40}) {
    EXPECT_EQ(effort_for_size(large).epochs, 5);
    EXPECT_EQ(effort_for_size(large).sample, 1e-3);
  }
  for (std::uint64_t tokens = 1; tokens < 1ULL << 30; tokens *= 2)
    EXPECT_GE(effort_for_size(tokens).epochs, effort_for_size(2 * tokens).epochs);
  EXPECT_GE(effort_for_size(2'000'000).epochs, 25);
}

TEST(Staleness, FillsAnH100OnALargeCorpusAndHoldsBackOnASmallOne) {
  const TrainOptions options{.window = 8, .sample = 1e-4};
  const auto plan_for = [&](std::uint64_t words, std::uint64_t commonest) {
    std::vector<std::uint64_t> counts;
    std::uint64_t tokens = 0;
    for (std::uint64_t rank = 1; rank <= words; ++rank)
      tokens += counts.emplace_back(commonest / rank);
    const SamplingTables tables(counts, options);
    const Layout layout({}, tables, options);
    return plan_staleness({&options, &tables, &layout, nullptr, tokens, kNoContext}, 4224);
  };
  const StalenessPlan large = plan_for(68'000, 1'400'000);
  EXPECT_EQ(large.steps_in_flight, 4224);
  EXPECT_LT(large.output_ceilings.front(), 0.025);
  EXPECT_TRUE(std::ranges::is_sorted(large.output_ceilings));
  EXPECT_LT(large.output_ceilings.size(), 6800) << "rare words must keep the full rate";
  EXPECT_LT(plan_for(500, 1'000'000).steps_in_flight, 100);
  EXPECT_EQ(plan_for(5, 20).steps_in_flight, 1);
}

/// The simulation's loss over the CPU's, with no subsampling, which is the hardest case.
double simulated_loss_ratio(TrainOptions options, bench::Damping damping) {
  const Corpus corpus = corpus::make_synthetic(16'000, 800'000, 1);
  options.dim = 16;
  options.sample = 0;
  options.epochs = 1;
  const auto engine = [&](const Job& job) {
    return bench::make_lockstep_engine(job, 4224, damping);
  };
  const double simulated = run_training(corpus, options, {}, engine).sample_loss;
  if (options.batching == Batching::kAuto) options.batching = fastest_gpu_batching(options);
  return simulated / train(corpus, on_cpu(options), {.threads = 1}).sample_loss;
}

TEST(Staleness, TheRuleEndsNearTheCpu) {
  for (const TrainOptions& options :
       {TrainOptions{.model = Model::kSkipGram},
        {.model = Model::kCbow},
        {.model = Model::kCwindow, .window = 2},
        {.model = Model::kStructured, .window = 2},
        {.window = 2, .negative = 0, .hierarchical_softmax = true},
        {.window = 2, .subwords = SubwordOptions()},
        {.window = 2, .subwords = SubwordOptions(), .batching = Batching::kWindow},
        {.window = 2, .batching = Batching::kCombined}}) {
    EXPECT_NEAR(simulated_loss_ratio(options, bench::Damping::kShippedRule), 1, 0.03)
        << describe_algorithm(options);
  }
}

TEST(Staleness, TheRuleSavesARateThatDivergesWithoutIt) {
  for (const auto& [model, alpha] : {std::pair{Model::kSkipGram, 0.12}, {Model::kCbow, 0.2}}) {
    EXPECT_LT(simulated_loss_ratio({.model = model, .alpha = alpha}, bench::Damping::kShippedRule),
              1.1);
    EXPECT_THROW(simulated_loss_ratio({.model = model, .alpha = alpha}, bench::Damping::kNone),
                 DivergenceError);
  }
}

}  // namespace
}  // namespace wordwarp::training
