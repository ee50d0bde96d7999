#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <optional>

#include "corpus/synthetic.hpp"
#include "interleaving.hpp"
#include "support/helpers.hpp"
#include "support/training.hpp"
#include "train/cpu/cpu_engine.hpp"
#include "train/cpu/hand_over.hpp"
#include "train/options.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::training {
namespace {

TEST(TaskChanges, AreHeldBackMostAlongTheMeanThatTheyMeet) {
  base::Matrix inputs(2, 2);
  base::Matrix outputs(2, 2);
  std::ranges::copy(std::array{6.0F, 0.0F}, outputs.row(0).begin());
  std::ranges::copy(std::array{0.0F, 8.0F}, outputs.row(1).begin());
  RowCopies own(inputs, 2);
  RowCopies met(outputs, 2);
  for (RowCopies* copies : {&own, &met}) {
    copies->claim(std::array{0U, 1U, 0U});
    copies->load(false, nullptr);
  }
  // (3, 4) along the mean, and (4, -3) across it.
  for (const std::uint32_t row : {0, 1})
    std::ranges::copy(std::array{7.0F, 1.0F}, own.finder()(row));
  inputs.row(0)[0] = 100;  // Another worker's change.

  const SharedRows rule{.copied = 2, .ceilings = {0.01F}, .tolerance_across = 5, .least_share = 0};
  TaskChanges(own, met, rule, 0.1F).add_to_shared(nullptr);
  EXPECT_NEAR(inputs.row(0)[0], 100 + (0.1 * 3) + (0.5 * 4), 1e-4);
  EXPECT_NEAR(inputs.row(0)[1], (0.1 * 4) - (0.5 * 3), 1e-4);
  EXPECT_EQ(inputs.row(1)[0], 7);
}

struct Interleaved {
  double loss;
  std::uint64_t lines;
};

/// The rows are shared as they would be on a corpus `scale` times as long.
Interleaved interleave(const Corpus& corpus, const TrainOptions& options, unsigned workers,
                       unsigned scale = 1, bool copies_rows = true) {
  std::unique_ptr<bench::Interleaving> cores;
  const auto engine = [&](const Job& job) {
    cores = std::make_unique<bench::Interleaving>(*job.weights);
    Job planned = job;
    planned.tokens *= scale;
    Sharing sharing = plan_sharing(planned.choosing(fastest_cpu_batching(options)));
    if (!copies_rows) sharing.input = sharing.output = {};
    return make_cpu_engine_with(job, {.sharing = sharing, .watch = cores.get()});
  };
  const double loss = run_training(corpus, options, {.threads = workers}, engine).sample_loss;
  return {loss, cores->lines_taken()};
}

TEST(Sharing, ManyWorkersEndNearOne) {
  const Corpus corpus = corpus::make_synthetic(8'000, 500'000, 1);
  for (TrainOptions options : {TrainOptions{.model = Model::kSkipGram},
                               {.model = Model::kCbow},
                               {.model = Model::kCwindow, .window = 2},
                               {.model = Model::kStructured, .window = 2},
                               {.window = 2, .negative = 0, .hierarchical_softmax = true},
                               {.window = 2, .subwords = SubwordOptions()}}) {
    options.dim = 16;
    options.epochs = 1;
    for (const double sample : {0.0, 1e-3}) {
      options.sample = sample;
      // In so short a run the damping of frequent rows still shows.
      EXPECT_LT(interleave(corpus, options, 64).loss, 1.1 * interleave(corpus, options, 1).loss)
          << describe_algorithm(options) << " " << sample;
    }
  }
}

TEST(Sharing, CopiesKeepCacheLinesFromChangingHands) {
  const Corpus corpus = corpus::make_synthetic(8'000, 500'000, 1);
  const TrainOptions options{.model = Model::kCbow, .dim = 16, .epochs = 1};
  EXPECT_LT(2 * interleave(corpus, options, 16, 200).lines,
            interleave(corpus, options, 16, 200, false).lines);
}

using Reproducible = testing::TestWithParam<TrainOptions>;

TEST_P(Reproducible, GivesTheSameBytesOnAnyThreadsAndAfterInterruptions) {
  const test::Folder folder;
  const Corpus corpus = corpus::make_synthetic(300, 60'000, 1);
  TrainOptions options = GetParam();
  options.dim = 9;
  options.epochs = 2;
  options.reproducible = options.resume = true;
  for (const unsigned threads : {1, 2, 5, 16}) {
    options.checkpoint = folder.path(std::to_string(threads));
    train(corpus, options, {.threads = threads});
    EXPECT_TRUE(folder.read(std::to_string(threads)) == folder.read("1")) << threads;
  }

  options.checkpoint = folder.path("pieces");
  unsigned runs = 0;
  for (bool finished = false; !finished && runs < 100;) {
    std::atomic<bool> stop = false;
    try {
      train(corpus, options,
            {.threads = 1 + (runs++ % 3),
             .on_progress = [&](const Progress&) { stop = true; },
             .is_cancelled = [&] { return stop.load(); }});
      finished = true;
    } catch (const Cancelled&) {
      EXPECT_TRUE(stop);
    }
  }
  EXPECT_GT(runs, 2);
  EXPECT_TRUE(folder.read("pieces") == folder.read("1"));
}

INSTANTIATE_TEST_SUITE_P(All, Reproducible, testing::ValuesIn(test::algorithms()),
                         test::name_algorithm);

}  // namespace
}  // namespace wordwarp::training
