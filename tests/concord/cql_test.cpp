#include <gtest/gtest.h>

#include <algorithm>

#include "support/helpers.hpp"
#include "support/queries.hpp"
#include "wordwarp/concordance.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp {
namespace {

using reference::Match;

using test::matches_of;

TEST(Cql, FindsWhatBruteForceDoes) {
  std::size_t with_hits = 0;
  for (unsigned seed = 0; seed < 150 && !HasFailure(); ++seed)
    with_hits += test::expect_reference_matches(seed, 70, {});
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
  EXPECT_EQ(matches_of(index, query, {.keys = "R1"}),
            (std::vector<Match>{{0, 8, 11}, {0, 5, 7}, {0, 0, 4}}));
  EXPECT_EQ(matches_of(index, query, {.keys = "N"}),
            (std::vector<Match>{{0, 5, 7}, {0, 8, 11}, {0, 0, 4}}));
}

TEST_F(SmallText, CompanyKeepsTheHitsThatHaveItInTheSpan) {
  const Index index = index_of("a x b a x x b a b");
  EXPECT_EQ(matches_of(index, {.words = "a", .with = R"("b")", .span = {1, 2}}),
            (std::vector<Match>{{0, 0, 1}, {0, 7, 8}}));
  EXPECT_EQ(matches_of(index, {.words = "a", .with = R"("b")", .span = {-1, -1}}),
            (std::vector<Match>{{0, 3, 4}, {0, 7, 8}}));
}

TEST_F(SmallText, AMatchHasAThousandTokensAtMost) {
  const Index index =
      index_of("a " + test::repeat("x ", 998) + "b a " + test::repeat("x ", 999) + "b");
  EXPECT_EQ(matches_of(index, {.cql = R"("a" []* "b")"}), (std::vector<Match>{{0, 0, 1000}}));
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
