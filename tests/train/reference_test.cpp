#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "reference/trainer.hpp"

namespace wordwarp::reference {
namespace {

void expect_step_follows_gradient(bool cbow) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal(0, 0.6);
  Model before{cbow, Rows(6, std::vector<double>(4)), Rows(6, std::vector<double>(4))};
  for (Rows* rows : {&before.input, &before.output}) {
    for (auto& row : *rows) std::ranges::generate(row, [&] { return normal(random); });
  }
  const Example example{{1, 2, 1}, {0, 3, 4, 3}};
  Model after = before;
  EXPECT_NEAR(after.train(example, 1, 3, 4), before.loss(example), 1e-12);

  constexpr double kNudge = 1e-6;
  for (Rows Model::* rows : {&Model::input, &Model::output}) {
    // word2vec gives each of CBOW's context words the gradient of the mean, not its share of it.
    const double scale = cbow && rows == &Model::input ? 3 : 1;
    for (std::size_t i = 0; i < 24; ++i) {
      const auto weight = [&](Model& model) -> double& { return (model.*rows)[i / 4][i % 4]; };
      Model nudged = before;
      weight(nudged) += kNudge;
      const double slope = (nudged.loss(example) - before.loss(example)) / kNudge;
      EXPECT_NEAR(weight(after) - weight(before), -scale * slope, 1e-4);
    }
  }
}

TEST(ReferenceTrainer, SkipGramFollowsTheNumericalGradient) { expect_step_follows_gradient(false); }
TEST(ReferenceTrainer, CbowFollowsTheNumericalGradient) { expect_step_follows_gradient(true); }

}  // namespace
}  // namespace wordwarp::reference
