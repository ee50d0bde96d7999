#include "support/lists.hpp"

#include <gtest/gtest.h>

#include <array>

#include "stats/measures.hpp"
#include "stats/rate_interval.hpp"
#include "stats/reference_list.hpp"
#include "support/helpers.hpp"

namespace wordwarp {
namespace {

using stats::Cooccurrence;
using stats::Keyness;

/// From the four cells of a contingency table, row by row.
Cooccurrence of_cells(double a, double b, double c, double d) {
  return {a, a + b, 0, a + c, a + b + c + d};
}

TEST(PublishedValues, EnglishCorporaOrg) {
  EXPECT_NEAR((Cooccurrence{22, 7476, 0, 112, 96'263'399}.mi()), 11.30, 0.005);
}

TEST(PublishedValues, UcsToolkit) {
  const Cooccurrence pair{2, 15'334, 0, 5, 191'998};
  EXPECT_NEAR(pair.t(), 1.131847, 5e-7);
  EXPECT_NEAR(pair.z(), 2.533018, 5e-7);
  EXPECT_NEAR(pair.log_likelihood(), 3.879126, 5e-7);
}

TEST(PublishedValues, Dunning1993) {
  EXPECT_NEAR(of_cells(10, 0, 3, 31'764).log_likelihood(), 167.23, 0.005);
}

TEST(PublishedValues, Gries2013) {
  EXPECT_NEAR(of_cells(5610, 168'938, 2257, 10'233'063).delta_p(), 0.032, 0.0005);
  EXPECT_NEAR(of_cells(5610, 2257, 168'938, 10'233'063).delta_p(), 0.697, 0.0005);
}

TEST(PublishedValues, StudentsTable) {
  for (const auto& [degrees, value] : {std::pair(1, 12.706),
                                       {2, 4.303},
                                       {9, 2.262},
                                       {30, 2.042},
                                       {60, 2.000},
                                       {80, 1.990},
                                       {120, 1.980}})
    EXPECT_NEAR(stats::critical_t(degrees), value, 5e-4);
}

TEST(PublishedValues, Newcombe1998) {
  const auto [low, high] = stats::rate_interval(std::array{stats::Cluster{81, 263}});
  EXPECT_NEAR(low, 0.2553, 5e-5);
  EXPECT_NEAR(high, 0.3662, 5e-5);
}

TEST(PublishedValues, SketchEngine) {
  EXPECT_NEAR((Keyness{35, 112'289'776, 263, 1'559'716'979}.simple_maths()), 1.1224, 5e-5);
}

TEST(PublishedValues, CqpWeb) {
  EXPECT_NEAR((Keyness{49, 168'329, 39, 19'552'238}.log_ratio()), 7.189, 0.0005);
}

TEST(PublishedValues, TldaPackage) {
  constexpr std::array kHits{2, 0, 1, 1, 3, 0, 3, 0, 0, 0};
  constexpr std::array kSizes{8143, 8058, 8271, 8125, 7959, 7941, 8146, 8001, 8003, 7930};
  const test::Folder folder;
  for (std::size_t part = 0; part < kHits.size(); ++part)
    folder.write("in/" + std::to_string(part),
                 test::repeat("hit ", kHits.at(part)) +
                     test::repeat("x ", kSizes.at(part) - kHits.at(part)));
  const Index index = Index::open_cached(std::array{folder.path("in")}, {}, {folder.path("cache")});
  const std::vector<double> row = List::dispersion(index, Query{"hit"}).fetch(0, 1).values;
  EXPECT_EQ(row[0], 10);
  EXPECT_EQ(row[2], 5);
  EXPECT_NEAR(row[3], 0.4990705, 5e-8);
  EXPECT_NEAR(row[4], 0.6038797, 5e-8);
}

TEST(Lists, EqualTheNaiveOnes) {
  for (unsigned seed = 0; seed < 300 && !HasFailure(); ++seed)
    test::expect_reference_lists(seed, 80, {.placement = {Backend::kCpu}});
}

TEST(Lists, CountADocumentOnceWhereThreadsAndPiecesMeetInsideIt) {
  const test::Folder folder;
  folder.write("in/1", "a b " + test::repeat("c d e ", 60'000) + "a b");
  folder.write("in/2", test::repeat("c d ", 20'000));
  const Index index = Index::open_cached(std::array{folder.path("in")}, {}, {folder.path("cache")});
  for (const std::uint64_t memory : {1U << 30, 1U << 20}) {
    const ListRows rows =
        List::ngrams(index, 2, {.sort = "ngram", .memory_bytes = memory}, {.threads = 5})
            .fetch(0, 3);
    EXPECT_EQ(rows.labels, (std::vector<std::string>{"a b", "b c", "c d"}));
    EXPECT_EQ((std::array{rows.values[0], rows.values[2], rows.values[6], rows.values[8]}),
              (std::array<double, 4>{2, 1, 80'000, 2}));
  }
  const ListRows words = List::frequencies(index, {.sort = "word"}, {.threads = 5}).fetch(0, 3);
  EXPECT_EQ((std::array{words.values[0], words.values[2], words.values[6], words.values[8]}),
            (std::array<double, 4>{2, 1, 80'000, 2}));
}

std::optional<stats::FrequencyList> list_in(std::string_view text) {
  const Context silent;
  text::ReadingLog log(silent);
  return stats::read_frequency_list(io::open_bytes("list", text), log);
}

TEST(FrequencyList, IsReadAsToolsWriteIt) {
  for (const char* text : {"the 1200\nof 30\n", "   1200 the\n     30 of\n", "the\t1,200\r\nof\t30",
                           "word;count\nthe;1.200\n\nof;30\n",
                           "#Word Types: 2\n#Word Tokens: 1230\n1\t1200\tthe\n2\t30\tof\n",
                           "Type\tRank\tFreq\tRange\nthe\t1\t1200\t4\nof\t2\t30\t3\n",
                           "{\"word\":\"the\",\"count\":1200}\n{\"word\":\"of\",\"count\":30}\n"}) {
    const stats::FrequencyList list = list_in(text).value_or(stats::FrequencyList());
    EXPECT_EQ(list.words.text(), "theof") << text;
    EXPECT_EQ(list.counts, (std::vector<std::uint64_t>{1200, 30})) << text;
    EXPECT_EQ(list.tokens, 1230) << text;
  }
}

TEST(FrequencyList, KnowsItsSizeWhenCutShortAndIsNotProse) {
  EXPECT_EQ(
      list_in("word,count,per_million\nthe,50,25000\n").value_or(stats::FrequencyList()).tokens,
      2000);
  EXPECT_EQ(list_in("word;count\na;50.0\nb;1,5E+02\nc;1\u202F000\nTotal;1200\n")
                .value_or(stats::FrequencyList())
                .tokens,
            1200);
  EXPECT_FALSE(
      list_in("Chapter 1\nIt was a dark night, and cold.\nChapter 2\nThe end came.\nSo it did, at "
              "last.\n"));
  EXPECT_CONTAINS(test::error_of([] { list_in("word,count\na,1\nb,many\n"); }), "list, line 3");
}

}  // namespace
}  // namespace wordwarp
