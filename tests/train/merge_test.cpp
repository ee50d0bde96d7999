#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "base/token_id.hpp"
#include "corpus/corpus_data.hpp"
#include "corpus/synthetic.hpp"
#include "support/helpers.hpp"
#include "support/ranks.hpp"
#include "support/training.hpp"
#include "sync/communicator.hpp"
#include "train/merge/parameter_shard.hpp"
#include "train/merge/schedule.hpp"
#include "vectors/table.hpp"

namespace wordwarp::training {
namespace {

using Row = std::array<float, 2>;
constexpr Selection kFirstInputRow{.input = {{0}, {1}}};

/// The row of each replica after one merge of these changes to (10, 20). While the records are on
/// their way, the first replica moves by `meanwhile`.
std::vector<Row> merged(const std::vector<Row>& changes, Row meanwhile = {},
                        const MergeRule& rule = {}) {
  std::vector<Weights> weights(changes.size());
  std::vector<std::unique_ptr<Replicas>> replicas;
  std::vector<float> sum(3);
  for (std::size_t i = 0; i < changes.size(); ++i) {
    weights[i].input = base::Matrix(1, 2);
    const std::span<float> row = weights[i].input.row(0);
    std::ranges::copy(Row{10, 20}, row.begin());
    replicas.push_back(make_host_replica(weights[i], 1));
    std::ranges::transform(row, changes[i], row.begin(), std::plus());
    replicas[i]->pack(kFirstInputRow);
    std::vector<float> record(3);
    replicas[i]->fetch_sum(record);
    std::ranges::transform(sum, record, sum.begin(), std::plus());
    if (i == 0) std::ranges::transform(row, meanwhile, row.begin(), std::plus());
  }
  std::vector<Row> rows(changes.size());
  for (std::size_t i = 0; i < changes.size(); ++i) {
    replicas[i]->apply(sum, Answer::kChanges, rule);
    std::ranges::copy(weights[i].input.row(0), rows[i].begin());
  }
  return rows;
}

TEST(MergeRule, AChangeThatOneReplicaMadeIsKeptWhole) {
  EXPECT_EQ(merged({{0, 0}, {1, 2}, {0, 0}}), std::vector(3, Row{11, 22}));
}

TEST(MergeRule, ChangesAtRightAnglesAddUp) {
  EXPECT_EQ(merged({{1, 0}, {0, 2}}), std::vector(2, Row{11, 22}));
}

TEST(MergeRule, EqualChangesAreAveraged) {
  EXPECT_EQ(merged(std::vector(4, Row{1, 2})), std::vector(4, Row{11, 22}));
}

TEST(MergeRule, ABoostIsTakenOutOfASumAndLeftInAnAverage) {
  EXPECT_EQ(merged({{2, 0}, {0, 4}}, {}, {.most = 0.5}), std::vector(2, Row{11, 22}));
  EXPECT_EQ(merged(std::vector(4, Row{2, 4}), {}, {.most = 0.5}), std::vector(4, Row{12, 24}));
}

TEST(MergeRule, LargeChangesAreScaledTowardsTheirAverage) {
  EXPECT_EQ(merged({{4, 0}, {0, 4}}, {}, {1, 0.5, 24}), std::vector(2, Row{13, 23}));
  EXPECT_EQ(merged({{4, 0}, {0, 4}}, {}, {1, 0.5, 1}), std::vector(2, Row{12, 22}));
}

TEST(MergeRule, WhatIsLearntMeanwhileIsKept) {
  EXPECT_EQ(merged({{1, 0}, {0, 2}}, {0.5, 0}), (std::vector<Row>{{11.5, 22}, {11, 22}}));
}

TEST(ParameterShard, AveragesEqualChangesOfOneRoundAndAddsUpOthers) {
  const Weights first{base::Matrix(1, 2), base::Matrix(1, 2)};
  ParameterShard shard(first, 0, 1, 2);
  const auto push = [&](float x, float y) {
    shard.push(kFirstInputRow, {}, std::vector{x, y, (x * x) + (y * y)});
    const std::vector<float> record = shard.pull(kFirstInputRow);
    return std::pair(record[0], record[1]);
  };
  EXPECT_EQ(push(2, 0), std::pair(1.F, 0.F));
  EXPECT_EQ(push(2, 0), std::pair(1.F, 0.F));
  EXPECT_EQ(push(2, 0), std::pair(2.F, 0.F));
  EXPECT_EQ(push(0, 2), std::pair(2.F, 1.F));
  EXPECT_EQ(push(0, 0), std::pair(2.F, 1.F));
}

std::vector<int> times_selected(const std::vector<Selection>& selections, std::size_t rows) {
  std::vector<int> times(rows);
  for (const Selection& selection : selections) {
    for (std::uint32_t i = 0; i < selection.output.size(); ++i) ++times.at(selection.output[i]);
  }
  return times;
}

TEST(Schedule, SendsFrequentRowsOftenAndAllRowsSometimes) {
  for (const TrainOptions& options :
       {TrainOptions{.dim = 2, .merges_per_epoch = 128},
        {.model = Model::kStructured, .dim = 2, .window = 2, .merges_per_epoch = 128}}) {
    const test::MadeUpWords words(100'000, options);
    Weights weights = words.layout.zero_weights();
    const Schedule schedule({&options, &words.tables, &words.layout, &weights, 1'000'000}, 4);
    std::vector<Selection> epoch;
    for (std::uint64_t round = 0; round < schedule.rounds_per_epoch(); ++round) {
      epoch.push_back(schedule.at(round));
      EXPECT_LE(epoch.back().floats(weights), schedule.most_floats());
      EXPECT_GT(epoch.back().floats(weights), schedule.most_floats() * 99 / 100);
    }
    const std::vector<int> times = times_selected(epoch, weights.output.rows());
    EXPECT_EQ(times.front(), 128);
    EXPECT_EQ(times.back(), 4);
    EXPECT_TRUE(std::ranges::is_sorted(times, std::greater()));
    EXPECT_EQ(times_selected(schedule.everything(), times.size()), std::vector(times.size(), 1));
  }
}

/// The synthetic corpus as a file, so that ranks can read it.
std::string write_topics(const test::Folder& folder) {
  const Corpus corpus = corpus::make_synthetic(400, 60'000, 1);
  std::string text;
  for (const std::uint32_t id : corpus.data().ids)
    text.append(base::starts_sentence(id) ? "\n" : " ").append(corpus.word(base::word_of(id)));
  return folder.write("topics.txt", text);
}

class OnRanks : public testing::TestWithParam<TrainOptions> {};

TEST_P(OnRanks, AllEndWithOneModelThatIsAsGoodAsOneAlone) {
  const test::Folder folder;
  const std::vector paths{write_topics(folder)};
  TrainOptions options = GetParam();
  options.dim = 16;
  options.window = 2;
  options.sample = 0;
  options.epochs = 3;
  options.placement.backend = Backend::kCpu;
  const TrainResult alone = train(Corpus::read(paths), options, {.threads = 1});
  for (const Sync sync : {Sync::kAllreduce, Sync::kDownpour}) {
    options.sync = sync;
    std::vector<std::vector<float>> rows(3);
    test::on_ranks(3, [&](const Context& context) {
      const TrainResult result = train(Corpus::read(paths, {}, context), options, context);
      EXPECT_EQ(result.predictions, alone.predictions);
      EXPECT_EQ(result.words_by_worker, std::vector<std::uint64_t>(3, 60'000));
      // Downpour's result depends on how the ranks happen to be scheduled.
      EXPECT_LT(result.sample_loss / alone.sample_loss, sync == Sync::kAllreduce ? 1.03 : 1.2);
      const std::span<const float> all = result.vectors.table().rows.padded();
      rows[context.ranks->rank()].assign(all.begin(), all.end());
    });
    EXPECT_TRUE(rows[0] == rows[1] && rows[0] == rows[2]);
  }
}

INSTANTIATE_TEST_SUITE_P(Models, OnRanks,
                         testing::Values(TrainOptions{}, TrainOptions{.model = Model::kCbow},
                                         TrainOptions{.model = Model::kCwindow},
                                         TrainOptions{.model = Model::kStructured},
                                         TrainOptions{.hierarchical_softmax = true},
                                         TrainOptions{.subwords = SubwordOptions()},
                                         TrainOptions{.batching = Batching::kCombined}),
                         test::name_algorithm);

}  // namespace
}  // namespace wordwarp::training
