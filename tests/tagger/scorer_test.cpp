#include "tagger/scorer.hpp"

#include <gtest/gtest.h>

#include <random>

#include "base/simd.hpp"
#include "wordwarp/machine.hpp"

namespace wordwarp::tagger {
namespace {

/// Random weights for one stretch, and the total of any tags for it, worked out the slow way.
struct Puzzle {
  Puzzle(unsigned tags, std::uint32_t size, std::mt19937& random) : stretch{kEdgeTokens, size, 3} {
    const auto weight = [&] {
      return static_cast<std::int8_t>(static_cast<int>(random() % 255) - 127);
    };
    model.pair_weights = Weights(16);
    model.tagset.tags = tags;
    for (auto& row : model.tagset.transitions) std::ranges::generate(row, weight);
    for (WordRow& word : words) {
      std::ranges::generate(word.scores, weight);
      word.traits = {static_cast<std::uint32_t>(random()), static_cast<std::uint32_t>(random())};
    }
    tokens.resize(size + (2 * kEdgeTokens), kEdgeWord);
    for (std::uint32_t i = 0; i < size; ++i) tokens[kEdgeTokens + i] = 1 + (random() % 4);
    for (std::uint32_t i = 0; i < size; ++i) {
      for_each_key(i, [&](std::uint32_t key) {
        WeightRow& row =
            model.pair_weights.rows()[model.pair_weights.view().first_row(key) + (key % 2)];
        if (key % 3 == 0) return;
        std::ranges::generate(row.weights, weight);
        row.check = WeightView::check_of(key);
      });
    }
    model.pair_weights.prepare();
  }

  void for_each_key(std::uint32_t i, const std::function<void(std::uint32_t)>& visit) const {
    for_each_pair_feature(
        [&](int offset) -> const Traits& { return words[tokens[kEdgeTokens + i + offset]].traits; },
        stretch.style, i == 0 ? 1 : 0, visit);
  }

  [[nodiscard]] int total(const std::vector<unsigned>& tags) const {
    int sum = 0;
    for (std::uint32_t i = 0; i < tags.size(); ++i) {
      for (int offset = -kReach; offset <= kReach; ++offset)
        sum +=
            words[tokens[kEdgeTokens + i + offset]].scores[WordRow::first_score(offset) + tags[i]];
      for_each_key(i, [&](std::uint32_t key) {
        sum += model.pair_weights.view().find(key).weights[tags[i]];
      });
      if (i > 0) sum += model.tagset.transitions[tags[i - 1]][tags[i]];
    }
    return sum;
  }

  [[nodiscard]] int best_total(std::vector<unsigned> tags = {}) const {
    if (tags.size() == stretch.size) return total(tags);
    int best = INT32_MIN;
    for (tags.push_back(0); tags.back() < model.tagset.tags; ++tags.back())
      best = std::max(best, best_total(tags));
    return best;
  }

  Model model;
  std::vector<WordRow> words{5};
  std::vector<std::uint32_t> tokens;
  Stretch stretch;
};

TEST(Scorer, NoOtherTagsScoreHigherOnAnyInstructionSet) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const std::string in_use = simd_target();
  for (const auto& [tags, size] :
       {std::pair(1U, 4U), {2U, 12U}, {5U, 6U}, {17U, 1U}, {17U, 3U}, {20U, 3U}}) {
    const Puzzle puzzle(tags, size, random);
    const int best = puzzle.best_total();
    for (const std::string& target : base::simd_targets()) {
      use_simd_target(target);
      std::vector<Tags> found(puzzle.tokens.size());
      make_cpu_scorer(puzzle.model)
          ->score({puzzle.words, 0, puzzle.tokens, {&puzzle.stretch, 1}}, found);
      std::vector<unsigned> chosen(size);
      std::ranges::transform(std::span(found).subspan(kEdgeTokens, size), chosen.begin(),
                             &Tags::upos);
      EXPECT_EQ(puzzle.total(chosen), best) << target << ", " << tags << " tags";
    }
  }
  use_simd_target(in_use);
}

}  // namespace
}  // namespace wordwarp::tagger
