#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "support/training.hpp"
#include "train/examples/sampling_tables.hpp"
#include "train/examples/windows.hpp"

namespace wordwarp::training {
namespace {

constexpr std::uint64_t kDraws = 400'000;
constexpr std::array<std::uint64_t, 5> kCounts{10'000, 1296, 256, 81, 16};

/// The share of all draws for which `happens` holds.
template <typename Event>
double frequency(const WindowSampler& sampler, const Event& happens) {
  double times = 0;
  for (std::uint64_t at = 0; at < kDraws; ++at) times += happens(sampler.draws_at(at)) ? 1 : 0;
  return times / kDraws;
}

TEST(Sampling, KeepsAWordAsWord2vecDoes) {
  const SamplingTables tables(kCounts, {.sample = 0.01});
  const WindowSampler sampler = tables.sampler(1);
  // sqrt(t / f) + t / f, worked out for t = 0.01 and 11,649 tokens.
  constexpr std::array kExpected{0.1196, 0.3897, 1.0, 1.0, 1.0};
  for (std::uint32_t word = 0; word < kCounts.size(); ++word) {
    EXPECT_NEAR(frequency(sampler, [&](auto draws) { return sampler.keeps(word, draws); }),
                kExpected[word], 0.003);
  }
}

TEST(Sampling, DrawsNegativesByCountToTheThreeQuarters) {
  const SamplingTables tables(kCounts, {});
  const WindowSampler sampler = tables.sampler(2);
  constexpr std::array kWeights{1000.0, 216.0, 64.0, 27.0, 8.0};
  constexpr std::uint32_t kNoCentre = 99;
  for (std::uint32_t word = 0; word < kCounts.size(); ++word) {
    const double expected = kWeights[word] / 1315;
    EXPECT_NEAR(
        frequency(sampler,
                  [&](auto draws) { return sampler.negative(draws, 3, kNoCentre) == word; }),
        expected, 4 * std::sqrt(expected / kDraws));
  }
}

TEST(Sampling, TakesAnotherExponent) {
  const SamplingTables tables(kCounts, {.ns_exponent = 0.5});
  const WindowSampler sampler = tables.sampler(2);
  EXPECT_NEAR(frequency(sampler, [&](auto draws) { return sampler.negative(draws, 0, 99) == 1; }),
              36.0 / (100 + 36 + 16 + 9 + 4), 0.003);
}

TEST(Sampling, NeverDrawsTheCentreOrAnUnknownWord) {
  const SamplingTables tables(kCounts, {});
  const WindowSampler sampler = tables.sampler(3);
  for (const std::uint32_t centre : {0U, 4U}) {
    const auto is_wrong = [&](auto draws) {
      const std::uint32_t word = sampler.negative(draws, 0, centre);
      return word == centre || word >= kCounts.size();
    };
    EXPECT_EQ(frequency(sampler, is_wrong), 0);
  }
}

TEST(Sampling, RadiusIsUniformAmongKeptTokens) {
  const SamplingTables tables(kCounts, {.window = 4, .sample = 0.01});
  const WindowSampler sampler = tables.sampler(4);
  for (std::uint32_t radius = 1; radius <= 4; ++radius) {
    const auto kept_with_radius = [&](auto draws) {
      return sampler.keeps(1, draws) && sampler.radius(draws) == radius;
    };
    EXPECT_NEAR(frequency(sampler, kept_with_radius), 0.3897 / 4, 0.002);
  }
}

void append_examples(const Windows& windows, std::uint32_t reach, bool is_pooled,
                     std::vector<reference::Example>& to) {
  for (const Window& window : windows.all()) {
    reference::Example& example = to.emplace_back();
    example.is_pooled = is_pooled;
    example.centre = windows.words()[window.centre];
    std::ranges::transform(windows.targets().subspan(window.first_target, window.targets),
                           std::back_inserter(example.candidates.emplace_back()), row_of);
    for (std::uint32_t c = 0; c < window.context_size(); ++c) {
      example.context.push_back(windows.words()[window.context_at(c)]);
      example.places.push_back(reach - (window.centre - window.first) + c);
    }
  }
}

RC_GTEST_PROP(Windows, AreThoseOfTheUncutTextHoweverItIsCut, (unsigned seed)) {
  const auto ids = test::random_ids(*rc::gen::inRange(1, 400), kCounts.size(), seed);
  const TrainOptions options{
      .window = *rc::gen::inRange(1, 20),
      .negative = *rc::gen::element(1, 5, 300),
      .sample = *rc::gen::element(0.0, 1e-2, 1e-4),
      .fixed_window = *rc::gen::arbitrary<bool>(),
      .batching = *rc::gen::element(Batching::kWindow, Batching::kPool, Batching::kCombined),
      .combine_windows = *rc::gen::inRange(1, 12),
      .combine_tokens = *rc::gen::inRange(1, 150)};
  const SamplingTables tables(kCounts, options);
  const std::size_t piece = options.combine_tokens;

  std::vector<reference::Example> formed;
  const Layout layout({}, tables, options);
  Windows windows(options, layout);
  for (std::size_t first = 0; first < ids.size(); first += piece) {
    const Batch batch = cut_batch(ids, first, piece);
    windows.form(tables.sampler(seed), batch, batch.begin, batch.end);
    append_examples(windows, options.window, options.batching == Batching::kPool, formed);
  }
  RC_ASSERT(formed == reference::form_examples(tables.sampler(seed), ids, options));
}

}  // namespace
}  // namespace wordwarp::training
