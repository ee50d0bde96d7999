#include "wordwarp/neighbours.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "base/simd.hpp"
#include "support/helpers.hpp"
#include "support/nearest.hpp"
#include "wordwarp/machine.hpp"

namespace wordwarp::vectors {
namespace {

Vectors vectors_of(const std::string& text) {
  return Vectors::load(test::Folder().write("in", text));
}

TEST(Nearest, EqualsAPlainSearchOnEveryInstructionSet) {
  const Context context{.threads = 3};
  for (const std::string& target : base::simd_targets()) {
    use_simd_target(target);
    for (const test::SearchShape& shape : {test::SearchShape{1, 1, 1, 1},
                                           {129, 17, 11, 129},
                                           {300, 100, 13, 5},
                                           {150, 3, 1600, 2},
                                           {17'000, 5, 3, 40}}) {
      SCOPED_TRACE(target);
      test::expect_exact_search(
          shape, [&](const base::Matrix& rows) { return make_cpu_finder(rows, context); });
    }
  }
  use_simd_target("auto");
}

TEST(Nearest, ATieGoesToTheEarlierWord) {
  const std::vector<Neighbour> nearest = vectors_of("a 1 0\nb 1 0\nc 1 0\nd 1 0\n").nearest(3, 2);
  ASSERT_EQ(nearest.size(), 2);
  EXPECT_EQ(nearest[0].id, 0);
  EXPECT_EQ(nearest[1].id, 1);
}

TEST(Spelling, SuggestsTheClosestAndThenTheCommonest) {
  const Vectors vectors = vectors_of("kind 1\nking 1\nCoração 1\ncorações 1\nkings 1\nqueen 1\n");
  using Ids = std::vector<std::size_t>;
  EXPECT_EQ(suggest_spellings(vectors, "kign"), Ids{1});
  EXPECT_EQ(suggest_spellings(vectors, "kingg"), (Ids{1, 4, 0}));
  EXPECT_EQ(suggest_spellings(vectors, "coracao"), Ids{2});
  EXPECT_EQ(suggest_spellings(vectors, "zebra"), Ids{});
}

TEST(Projection, KeepsTheDistancesOfPointsInAPlane) {
  const std::vector<std::vector<float>> points{{3, 0, 0, 4}, {0, 5, 0, 0}, {0, 0.6F, 0.8F, 0}};
  const auto places = project(points);
  const auto distance = [&](int a, int b) {
    return std::hypot(places[a][0] - places[b][0], places[a][1] - places[b][1]);
  };
  EXPECT_NEAR(distance(0, 1), std::sqrt(2), 1e-5);
  EXPECT_NEAR(distance(0, 2), std::sqrt(2), 1e-5);
  EXPECT_NEAR(distance(1, 2), std::sqrt(0.8), 1e-5);
}

}  // namespace
}  // namespace wordwarp::vectors
