#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <tuple>

#include "reference/trainer.hpp"

namespace wordwarp::reference {
namespace {

enum class Loss : std::uint8_t { kSharedNegatives, kFreshNegatives, kTree, kTreeAndNegatives };

constexpr std::size_t kDim = 3;
constexpr std::size_t kWords = 6;

Network random_network(Model model, Loss loss, std::size_t pieces) {
  const Row wide((model == Model::kCwindow || model == Model::kStructured ? 4 : 1) * kDim);
  Network network{model,
                  std::vector<Words>(kWords),
                  {},
                  Rows(kWords, Row(kDim)),
                  Rows(kWords, wide),
                  Rows(kWords, wide)};
  for (std::uint32_t word = 0; word < kWords; ++word) {
    for (std::uint32_t i = 0; i < pieces; ++i)
      network.pieces[word].push_back((word + (i * i)) % kWords);
  }
  network.paths.resize(kWords);
  if (loss >= Loss::kTree) network.paths[0] = {{0, true}, {2, false}, {3, true}};
  std::mt19937 random(1);
  std::normal_distribution<double> normal(0, 0.6);
  for (Rows* rows : {&network.input, &network.words, &network.nodes}) {
    for (Row& row : *rows) std::ranges::generate(row, [&] { return normal(random); });
  }
  return network;
}

using ReferenceTrainer = testing::TestWithParam<std::tuple<Model, Loss, std::size_t>>;

TEST_P(ReferenceTrainer, FollowsTheNumericalGradient) {
  const auto [model, loss, pieces] = GetParam();
  const Network before = random_network(model, loss, pieces);
  Example example{0, {1, 2, 1}, {1, 2, 3}, {{0, 3, 4, 3}}};
  if (loss == Loss::kFreshNegatives) example.candidates = {{0, 3, 4}, {0, 5, 5}, {0, 1, 4}};
  if (loss == Loss::kTree) example.candidates = {{}};

  constexpr double kNudge = 1e-7;
  Network after = before;
  EXPECT_NEAR(after.train(example, kNudge, 3, 4), before.loss(example), 1e-5);
  double steepest = 0;
  for (Rows Network::* rows : {&Network::input, &Network::words, &Network::nodes}) {
    // Each row of a mean gets the mean's gradient, not its share of it.
    const std::size_t scale =
        rows != &Network::input ? 1 : pieces * (model == Model::kCbow ? 3 : 1);
    const std::size_t columns = (before.*rows)[0].size();
    for (std::size_t i = 0; i < kWords * columns; ++i) {
      const auto weight = [&](auto& network) -> auto& {
        return (network.*rows)[i / columns][i % columns];
      };
      Network nudged = before;
      weight(nudged) += kNudge;
      const double slope = (nudged.loss(example) - before.loss(example)) / kNudge;
      EXPECT_NEAR((weight(after) - weight(before)) / kNudge, -static_cast<double>(scale) * slope,
                  1e-4);
      steepest = std::max(steepest, std::abs(slope));
    }
  }
  EXPECT_GT(steepest, 0.1);
}

INSTANTIATE_TEST_SUITE_P(Models, ReferenceTrainer,
                         testing::Combine(testing::Values(Model::kSkipGram, Model::kCbow,
                                                          Model::kCwindow, Model::kStructured),
                                          testing::Values(Loss::kSharedNegatives,
                                                          Loss::kFreshNegatives, Loss::kTree,
                                                          Loss::kTreeAndNegatives),
                                          testing::Values(1, 3)));

}  // namespace
}  // namespace wordwarp::reference
