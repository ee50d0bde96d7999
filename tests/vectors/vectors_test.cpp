#include "wordwarp/vectors.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "support/helpers.hpp"
#include "vectors/test_sets.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/evaluate.hpp"

namespace wordwarp::vectors {
namespace {

using namespace std::string_literals;

class VectorFiles : public testing::Test {
 protected:
  Vectors load(const std::string& bytes) { return Vectors::load(folder.write("in", bytes)); }
  std::string saved(const Vectors& vectors, VectorFormat format) {
    OutputFile file(folder.path("out"));
    vectors.save(file, format);
    file.commit();
    return folder.read("out");
  }

  test::Folder folder;
  const std::string text = "2 2\nsó 1 -2\nb 0.5 0.1\n";
  const std::string binary = "2 2\nsó \0\0\x80\x3F\0\0\0\xC0\nb \0\0\0\x3F\xCD\xCC\xCC\x3D\n"s;
};

TEST_F(VectorFiles, ConvertBetweenTheFormatsExactly) {
  EXPECT_EQ(saved(load(text), VectorFormat::kWord2vecBinary), binary);
  EXPECT_EQ(saved(load(binary), VectorFormat::kWord2vecText), text);
}

TEST_F(VectorFiles, AreReadAsOtherToolsAndEditorsSaveThem) {
  std::string without_line_ends = binary.substr(0, binary.size() - 1);
  without_line_ends.erase(16, 1);
  for (const std::string& bytes :
       {without_line_ends, "\uFEFF2 2\r\nsó 1.0 -2e0 \r\n\r\nb\t.5\t0.10"s}) {
    EXPECT_EQ(saved(load(bytes), VectorFormat::kWord2vecText), text);
  }
}

TEST_F(VectorFiles, FloatsThatLookLikeLettersAreStillBinary) {
  EXPECT_EQ(load("1 2\nw AB@?CD@?\n").row(0)[1], std::bit_cast<float>(0x3F404443));
}

TEST_F(VectorFiles, EveryTruncationAndFalseHeaderIsAnError) {
  for (std::size_t size = 0; size + 1 < binary.size(); ++size) {
    EXPECT_THROW(load(binary.substr(0, size)), InputError) << size;
  }
  EXPECT_CONTAINS(test::error_of([&] { load("2 2\na 1 2\nb 1\n"); }),
                  "row 2 of 2 should be a word and 2");
  for (const char* bytes :
       {"999999999999 2\na 1 2\n", "1 2\na 1 2\nb 3 4\n", "1 2\na nan 1\n", "words\n"}) {
    EXPECT_THROW(load(bytes), InputError) << bytes;
  }
}

TEST_F(VectorFiles, GiveNeighboursByCosine) {
  const Vectors vectors = load("5 2\neast 2 0\nwest -1 0\nzero 0 0\nsteep 3 4\nflat 40 30\n");
  const std::vector<Neighbour> nearest = vectors.nearest(0, 10);
  ASSERT_EQ(nearest.size(), 4);
  const std::vector<std::pair<std::string, float>> expected{
      {"flat", 0.8F}, {"steep", 0.6F}, {"zero", 0}, {"west", -1}};
  for (std::size_t i = 0; i < expected.size(); ++i) {
    EXPECT_EQ(vectors.word(nearest[i].id), expected[i].first);
    EXPECT_NEAR(nearest[i].cosine, expected[i].second, 1e-6);
  }
}

TEST_F(VectorFiles, AreScoredOnAnalogiesWithoutCaseOrTheGivenWords) {
  const Vectors vectors =
      load("6 3\nman 1 0 0\nking 1 0 1\nWoman 0 1 0\nWOMAN -.3 1 .7\nqueen 0 1 1\napple 1 -1 0\n");
  const std::string path = folder.write(
      "q", ": royal\nMAN king woman Queen\nman king woman apple\n: other\nman king x y\n");
  const AnalogyScore score = score_analogies(vectors, path);
  EXPECT_EQ(score.total.accuracy(), 0.5);
  EXPECT_EQ(score.sections.at(0).correct, 1);
  EXPECT_EQ(score.sections.at(1).skipped, 1);
  EXPECT_EQ(score_analogies(vectors, path, {.most_frequent = 4}).total.answered, 0);
}

TEST_F(VectorFiles, AreScoredBySpearmanWithTiesAveraged) {
  const Vectors vectors = load("5 2\no 1 0\na 0 1\nb 1 2\nc 1 1\nd 2 1\n");
  const SimilarityScore score =
      score_similarity(vectors, folder.write("p", "o a 1\no b 5\no c 5\no d 3\no unknown 9\n"));
  // Ranks 1 2 3 4 against 1 3.5 3.5 2.
  EXPECT_NEAR(score.spearman.value_or(0), 1.5 / std::sqrt(5 * 4.5), 1e-12);
  EXPECT_EQ(score.skipped, 1);
}

TEST(RatedPairs, AreReadWithAnySeparatorHeaderOrDecimalMark) {
  const std::vector<RatedPair> expected{
      {"tiger", "cat", 7.35}, {"sol", "lua", 10}, {"a", "b", 0.5}};
  for (const char* text : {
           "# comment\ntiger\tcat\t7.35\nsol\tlua\t10\na\tb\t0.5",
           "Ratings of 2002\r\n\r\nWord 1;Word 2;Human "
           "(mean)\r\ntiger;cat;7,35\r\n;;\r\nsol;lua;10\r\na;b;0,5\r\n",
           "w1,w2,score\n\"tiger\",\"cat\",\"7,35\"\nsol, lua, 10\na,b,.5,\n",
           "7.35, \"tiger\", \"cat\"\n10, \"sol\", \"lua\"\n0.5, \"a\", \"b\"\n",
           "tiger\u00A0 cat 7,35\rsol\tlua 10\ra b 0,5\r",
           "id,w1,w2,pos,score,sd\n1,tiger,cat,N,7.35,1\n2,sol,lua,N,10,2\n3,a,b,A,0.5,3\n",
       }) {
    EXPECT_EQ(parse_rated_pairs(text, "p"), expected) << text;
  }
}

TEST(TestSets, NameTheLineThatIsWrong) {
  EXPECT_CONTAINS(test::error_of([] { parse_rated_pairs("a b 1\nc d 2\n\ne f high\n", "p"); }),
                  "p, line 4");
  EXPECT_CONTAINS(test::error_of([] { parse_analogies(": s\na b c d\na b c\n", "q"); }),
                  "q, line 3");
  EXPECT_CONTAINS(test::error_of([] { parse_rated_pairs("w1,w2,score\na,b,n/a\nc,d,2\n", "p"); }),
                  "p, line 2");
  EXPECT_THROW(parse_analogies("a b 1\n", "q"), InputError);
  EXPECT_THROW(parse_rated_pairs("", "p"), InputError);
}

}  // namespace
}  // namespace wordwarp::vectors
