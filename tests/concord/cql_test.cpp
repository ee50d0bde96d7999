#include <gtest/gtest.h>

#include <algorithm>

#include "concord/lines/hit_lines.hpp"
#include "concord/lines/result.hpp"
#include "support/annotated.hpp"
#include "wordwarp/concordance.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp {
namespace {

using reference::Match;

std::vector<Match> matches_of(const Index& index, const Query& query, const std::string& keys,
                              unsigned threads = 1) {
  const Concordance found = Concordance::search(index, query, {.keys = keys}, {.threads = threads});
  const concord::Hits& hits = dynamic_cast<const concord::HitLines&>(*found.data().lines).hits();
  std::vector<Match> matches;
  for (const std::uint64_t row : found.data().order) {
    const concord::Document document = index.data().document_at(hits.starts[row]);
    const std::size_t start = hits.starts[row] - document.begin;
    matches.push_back({document.number, start, start + hits.length(row)});
  }
  return matches;
}

TEST(Cql, FindsWhatBruteForceDoes) {
  std::size_t with_hits = 0;
  for (unsigned seed = 0; seed < 150 && !HasFailure(); ++seed) {
    test::Dice dice(seed);
    const test::Folder folder;
    const reference::AnnotatedCorpus corpus = test::random_corpus(dice, 70);
    const Index index = test::index_of(corpus, folder, dice);
    for (int trial = 0; trial < 10; ++trial) {
      const reference::Pattern pattern = test::random_pattern(dice, 3);
      const bool within_sentence = dice.below(3) == 0;
      const int year = dice.among({0, 1902});
      Query query{.cql = pattern.cql + (within_sentence ? " within s" : ""),
                  .longest_match = dice.below(3) == 0};
      if (year > 0)
        query.cql +=
            dice.among({R"( within <text year="190[2-9]"/>)", R"( :: match.text_year > 1901)"});
      const std::vector<Match> expected =
          reference::find(corpus, pattern, within_sentence, query.longest_match, year);
      EXPECT_EQ(matches_of(index, query, "", dice.among({1U, 3U})), expected)
          << seed << ": " << query.cql;
      with_hits += expected.empty() ? 0 : 1;
    }
  }
  EXPECT_GT(with_hits, 700);
}

class SmallText : public testing::Test {
 protected:
  [[nodiscard]] Index index_of(const std::string& text) const {
    return Index::open_cached(std::array{folder.write("in", text)}, {}, {folder.path("cache")});
  }

  test::Folder folder;
};

TEST_F(SmallText, HitsOfSeveralLengthsSortByTheWordsAfterEach) {
  const Index index = index_of("a x x b z, a b y, a x b w");
  const Query query{.cql = R"("a" "x"* "b")"};
  EXPECT_EQ(matches_of(index, query, "R1"), (std::vector<Match>{{0, 8, 11}, {0, 5, 7}, {0, 0, 4}}));
  EXPECT_EQ(matches_of(index, query, "N"), (std::vector<Match>{{0, 5, 7}, {0, 8, 11}, {0, 0, 4}}));
}

TEST_F(SmallText, CompanyKeepsTheHitsThatHaveItInTheSpan) {
  const Index index = index_of("a x b a x x b a b");
  EXPECT_EQ(matches_of(index, {.words = "a", .with = R"("b")", .span = {1, 2}}, ""),
            (std::vector<Match>{{0, 0, 1}, {0, 7, 8}}));
  EXPECT_EQ(matches_of(index, {.words = "a", .with = R"("b")", .span = {-1, -1}}, ""),
            (std::vector<Match>{{0, 3, 4}, {0, 7, 8}}));
}

TEST_F(SmallText, AMatchHasAThousandTokensAtMost) {
  const Index index =
      index_of("a " + test::repeat("x ", 998) + "b a " + test::repeat("x ", 999) + "b");
  EXPECT_EQ(matches_of(index, {.cql = R"("a" []* "b")"}, ""), (std::vector<Match>{{0, 0, 1000}}));
}

TEST_F(SmallText, ErrorsPointAtTheirColumn) {
  const Index index = index_of("a b");
  const std::vector<std::tuple<std::string, std::size_t, std::string>> cases{
      {R"("é" [lemma="a"])", 6, "no layer \"lemma\"; the only layer is word"},
      {R"([word="a" "b"])", 11, "expected ]"},
      {R"("a" "b)", 5, "never closed"},
      {R"("a" "*b")", 5, "regular expression is wrong"},
      {R"("a"{3,2})", 7, "less than the first"},
      {R"("a"%x)", 5, "flags are"},
      {"a b", 1, "expected a token"},
      {R"("a"))", 4, "never opened"},
      {R"("a" within p)", 12, "no region \"p\"; the regions are doc, s"},
      {R"("a" within <doc year="1"/>)", 17, "the fields are document"},
      {"<s>", 4, "no token"},
      {test::repeat("(", 101) + "[]" + test::repeat(")", 101), 102, "100 deep"},
      {"[" + test::repeat("!", 30'000) + "word=\"a\"]", 103, "100 deep"}};
  for (const auto& [cql, column, message] : cases) {
    try {
      Concordance::count(index, {.cql = cql});
      ADD_FAILURE() << cql;
    } catch (const QueryError& error) {
      EXPECT_EQ(error.column(), column) << error.what();
      EXPECT_CONTAINS(error.what(), message);
    }
  }
}

TEST_F(SmallText, QueriesAtTheLimitsRunAndLargerOnesAreRefused) {
  const Index index = index_of("a b a");
  const auto count = [&](const std::string& cql) {
    return Concordance::count(index, {.cql = cql});
  };
  EXPECT_EQ(count(test::repeat("(", 100) + "\"a\"" + test::repeat(")", 100)), 2);
  EXPECT_EQ(count(test::repeat("\"c\"|", 16'000) + "\"b\""), 1);
  EXPECT_CONTAINS(test::error_of([&] { count(test::repeat("[]", 33'000)); }),
                  "the limit is 65,536");
  EXPECT_CONTAINS(test::error_of([&] { count("(([]{1000}){1000}){1000}"); }), "repeats");
}

}  // namespace
}  // namespace wordwarp
