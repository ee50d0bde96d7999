#include "train/model/layout.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <map>
#include <queue>
#include <set>

#include "support/training.hpp"
#include "train/model/huffman.hpp"

namespace wordwarp::training {
namespace {

/// The least that any prefix code can cost is the sum of all that the greedy method joins.
std::uint64_t least_cost(const std::vector<std::uint64_t>& counts) {
  std::priority_queue heap(counts.begin(), counts.end(), std::greater());
  std::uint64_t cost = 0;
  while (heap.size() > 1) {
    std::uint64_t joined = heap.top();
    heap.pop();
    joined += heap.top();
    heap.pop();
    heap.push(joined);
    cost += joined;
  }
  return cost;
}

RC_GTEST_PROP(HuffmanTree, IsAWholeBinaryTreeOfLeastCost, ()) {
  auto counts =
      *rc::gen::nonEmpty(rc::gen::container<std::vector<std::uint64_t>>(rc::gen::inRange(1, 300)));
  std::ranges::sort(counts, std::greater());
  const HuffmanTree tree(counts);
  std::map<std::pair<std::uint32_t, bool>, std::int64_t> children;  // A word is -1 - its id.
  std::uint64_t cost = 0;
  for (std::uint32_t word = 0; word < counts.size(); ++word) {
    const auto path = tree.path_to(word);
    cost += counts[word] * path.size();
    for (std::size_t i = 0; i < path.size(); ++i) {
      const std::int64_t child =
          i + 1 < path.size() ? std::int64_t{path[i + 1].node} : -1 - std::int64_t{word};
      RC_ASSERT(children.try_emplace({path[i].node, path[i].to_heavier}, child).first->second ==
                child);
      RC_ASSERT(path[0].node == 0U);
    }
  }
  RC_ASSERT(children.size() == 2 * (counts.size() - 1));
  RC_ASSERT(cost == least_cost(counts));
}

TEST(HuffmanTree, TakesPathsLongerThanAWordHasBits) {
  std::vector<std::uint64_t> counts{1, 1};
  while (counts.size() < 80) counts.insert(counts.begin(), counts[0] + counts[1]);
  EXPECT_EQ(HuffmanTree(counts).path_to(79).size(), 79);
}

TEST(Subwords, AreHashedAsFastTextDoes) {
  // Between the marks there are three code points, so the middle trigram is the word itself.
  EXPECT_EQ(vectors::buckets_of("ção", {3, 3}).at(1), 66078);
  EXPECT_EQ(vectors::buckets_of("ção", {}).size(), 3 + 2 + 1);
  EXPECT_EQ(vectors::buckets_of("ab", {1, 1}).size(), 2) << "a mark alone is no n-gram";
}

TEST(Layout, GivesEachWordItsOwnRowAndThoseOfItsBuckets) {
  const TrainOptions options{.subwords = SubwordOptions{2, 4, 500}};
  const test::MadeUpWords made_up(200, options);
  const Layout& layout = made_up.layout;
  std::map<std::uint32_t, std::uint32_t> row_of_bucket;
  std::set<std::uint32_t> rows;
  for (const auto& [bucket, row] : layout.bucket_rows()) rows.insert(row_of_bucket[bucket] = row);
  for (std::uint32_t word = 0; word < 200; ++word) {
    const std::span pieces(layout.rows().pieces.of(word), layout.rows().pieces.size_of(word));
    std::vector expected{pieces[0]};
    for (const std::uint32_t bucket : vectors::buckets_of(made_up.words[word], {2, 4, 500}))
      expected.push_back(row_of_bucket.at(bucket));
    EXPECT_TRUE(std::ranges::equal(pieces, expected));
    EXPECT_TRUE(rows.insert(pieces[0]).second);
  }
  EXPECT_EQ(rows.size(), layout.input_rows());
  for (std::size_t row = 1; row < rows.size(); ++row)
    EXPECT_LE(layout.input_share(row), layout.input_share(row - 1));
}

TEST(Layout, EveryPredictionUsesTheRootAndItsNegatives) {
  const test::MadeUpWords made_up(50, {.negative = 7, .hierarchical_softmax = true});
  double words = 0;
  for (std::size_t row = 0; row < 100; row += 2) words += made_up.layout.output_share(row);
  EXPECT_NEAR(words, 8, 1e-9);
  EXPECT_NEAR(made_up.layout.output_share(1), 1, 1e-5);
}

}  // namespace
}  // namespace wordwarp::training
