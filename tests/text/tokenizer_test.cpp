#include "text/tokens/tokenizer.hpp"

#include <gtest/gtest.h>

#include "reference/tokenizer.hpp"
#include "support/helpers.hpp"
#include "text/tokens/normalize.hpp"
#include "text/tokens/prose_advice.hpp"
#include "text/unicode.hpp"

namespace wordwarp::text {
namespace {

constexpr auto kWords = Tokenization::kWords;
constexpr auto kPunctuation = Tokenization::kWordsAndPunctuation;

std::string cut(std::string_view text, const TextOptions& options) {
  const Chunk chunk(text);
  Tokenizer tokenizer(options);
  std::string joined;
  for (const Token token : tokenizer.split(chunk)) {
    const std::string word = normalize(token.in(text), options);
    if (!word.empty()) joined += word + '|';
  }
  return joined;
}

TEST(Tokenizer, CutsAtEverySpaceAndControl) {
  EXPECT_EQ(cut("a\u00A0b\u2003c\u0085d\x01z\x7Fy\u3000g\u200Bh, i.", {}), "a|b|c|d|z|y|g|h,|i.|");
}

TEST(Tokenizer, FollowsUnicodeWordBreaks) {
  EXPECT_EQ(cut("The quick (“brown”) fox can’t jump 32.3 feet, right?", {kWords}),
            "The|quick|brown|fox|can't|jump|32.3|feet|right|");
  EXPECT_EQ(cut("U.S.A. 1,000.50 a_b __ x@y.org c:a 3:4", {kWords}),
            "U.S.A|1,000.50|a_b|x|y.org|c|a|3|4|");
  EXPECT_EQ(cut("“Sim”, disse—não...", {kPunctuation}), "“|Sim|”|,|disse|—|não|.|.|.|");
}

TEST(Tokenizer, UsesDictionariesWhereThereAreNoSpaces) {
  EXPECT_EQ(cut("我们喜欢音乐。", {kWords}), "我们|喜欢|音乐|");
  EXPECT_EQ(cut("ฉันรักแมว", {kWords}), "ฉัน|รัก|แมว|");
}

TEST(Tokenizer, KeepsHyphensOnlyInsideWords) {
  EXPECT_EQ(cut("disse-lhe", {kWords}), "disse|lhe|");
  EXPECT_EQ(cut("dir-se\u2011ia -a b- c--d", {.tokenization = kWords, .keep_hyphens = true}),
            "dir-se-ia|a|b|c|d|");
  EXPECT_EQ(cut("a-b-c d-", {.tokenization = kPunctuation, .keep_hyphens = true}), "a-b-c|d|-|");
}

TEST(Tokenizer, SpellsAWordOneWay) {
  EXPECT_EQ(cut("ac\u0327a\u0303o", {}), "ação|");
  EXPECT_EQ(cut("hy\u00ADphen", {kWords}), "hyphen|");
  EXPECT_EQ(cut("ÉCOLE ΟΔΟΣ Straße", {.lowercase = true}), "école|οδος|straße|");
  EXPECT_EQ(cut("1984 b2 ٤٢", {.zero_digits = true}), "0000|b0|00|");
}

TEST(Tokenizer, TheTableAgreesWithIcuOnEveryCharacterThatItCovers) {
  for (char32_t code = 1; code < 0x2100; code += code == 0x5FF ? 0x1801 : 1) {
    std::string x;
    append_code_point(x, code);
    std::string text;
    for (const std::string side : {"a", "1", "_", ".", x.c_str()}) {
      text.append(side).append(x).append(side).append(" ").append(side).append(x).append(" ");
    }
    for (const Tokenization tokenization : {kWords, kPunctuation}) {
      std::string expected;
      for (const auto& sentence : reference::tokenize(text, {tokenization})) {
        for (const std::string& word : sentence) expected += word + '|';
      }
      TextOptions by_unicode{tokenization};
      by_unicode.tokenizer_version = 1;
      ASSERT_EQ(cut(text, by_unicode), expected) << "U+" << std::hex << static_cast<int>(code);
    }
  }
}

TEST(ProseAdvice, NamesOnlyTheFlagsThatWouldHelp) {
  const std::string line = "It was late, and the road, which was long, wound on past the old";
  const std::string wrapped = test::repeat(test::repeat(line + "\n", 4) + "mill.\n\n", 5);
  EXPECT_EQ(prose_advice(test::repeat(line + " mill. ", 9), {}),
            "this looks like raw prose; vectors will be better with --tokenize words --lowercase");
  EXPECT_CONTAINS(prose_advice(wrapped, {}).value_or(""), "--lowercase --sentences paragraph");
  EXPECT_FALSE(
      prose_advice(wrapped, {.tokenization = kWords, .sentences = SentenceUnit::kParagraph}));
  EXPECT_FALSE(prose_advice(test::repeat("it was late , and the road was long .\n", 9), {}));
}

}  // namespace
}  // namespace wordwarp::text
