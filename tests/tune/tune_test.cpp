#include <gtest/gtest.h>

#include <cmath>

#include "base/random.hpp"
#include "tune/annealing.hpp"
#include "tune/regression.hpp"

namespace wordwarp::tuning {
namespace {

std::vector<Example> examples_of(double (*function)(double, double)) {
  std::vector<Example> examples;
  for (std::uint64_t i = 0; i < 60; ++i) {
    const double x = 2.0 * base::signed_unit(base::random_bits(1, i));
    const double y = 2.0 * base::signed_unit(base::random_bits(2, i));
    examples.push_back({{x, y, 7}, function(x, y)});
  }
  return examples;
}

TEST(Regression, WithNoHiddenUnitsFindsAPlane) {
  const Regression plane(examples_of([](double x, double y) { return -15 + x - (y / 2); }), 0);
  EXPECT_NEAR(plane.predict(std::array{1.5, -1.0, 7.0}), -13, 0.02);
}

TEST(Regression, LearnsABendThatAPlaneCannot) {
  // A time that is the larger of two, as when memory or arithmetic sets the pace.
  const auto examples = examples_of([](double x, double y) { return std::max(x, y); });
  EXPECT_LT(held_out_error(examples, Regression::kUsualUnits), 0.1);
  EXPECT_GT(held_out_error(examples, 0), 0.2);
}

TEST(Regression, IsNeverScoredOnASettingThatItHasSeen) {
  const std::vector<Example> examples{{{0}, 0}, {{0}, 0}, {{1}, std::log(2)}, {{1}, std::log(2)}};
  // Each is predicted as the other, once 100% too high and once 50% too low.
  EXPECT_NEAR(held_out_error(examples, Regression::kUsualUnits), 0.75, 0.01);
}

TEST(Annealing, FindsTheBestAllowedSettingPastWorseOnes) {
  Space space({.hierarchical_softmax = true}, 16, true);
  for (const Parameter parameter : {kDim, kWindow, kNegative}) space.widen(parameter);
  space.lock(kNegative, 15);
  const auto cost = [](const Setting& setting) {
    const double bumps = setting[kWindow] == 10 ? -0.5 : 0.1 * (setting[kWindow] % 3);
    const int batching =
        setting[kBatching] == static_cast<int>(Batching::kPool) ? -1 : setting[kBatching];
    return bumps + std::abs(std::log(setting[kDim] / 190.0)) - batching - (2 * setting[kKernel]) +
           setting[kNegative];
  };
  // The two cheapest batchings do not go with --hs, and the next not with the cheaper kernel.
  const Setting best{16,
                     static_cast<int>(Batching::kWindow),
                     static_cast<int>(Kernel::kGemm),
                     static_cast<int>(Backend::kCuda),
                     192,
                     10,
                     15};
  EXPECT_EQ(anneal(space, cost), best);
}

}  // namespace
}  // namespace wordwarp::tuning
