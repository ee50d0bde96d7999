
#include <gtest/gtest.h>
#include <unicode/unistr.h>

#include "support/helpers.hpp"
#include "wordwarp/text_input.hpp"

namespace wordwarp::text {
namespace {

using namespace std::string_literals;
using test::repeat;

constexpr const char* kPortuguese =
    "Não há nação que não cante: “coração”, à noite, é só emoção…\n";
constexpr const char* kRussian = "Вечером мы долго гуляли по тихому городу и говорили о книгах.\n";
constexpr const char* kChinese = "我们晚上在安静的城市里散步，谈论书籍和音乐。\n";

std::string encode(const std::string& utf8, const char* encoding) {
  const icu::UnicodeString text = icu::UnicodeString::fromUTF8(utf8);
  std::string bytes((4 * utf8.size()) + 8, '\0');
  bytes.resize(
      text.extract(0, text.length(), bytes.data(), static_cast<uint32_t>(bytes.size()), encoding));
  return bytes;
}

class Decode : public testing::Test {
 protected:
  std::string read(const std::string& bytes, const std::string& encoding = "") {
    said.clear();
    return read_text_file(folder.write("in.txt", bytes), test::listening(said), encoding);
  }
  std::string refusal(const std::string& bytes) {
    return test::error_of([&] { read(bytes); });
  }

  test::Folder folder;
  std::string said;
};

TEST_F(Decode, DetectsEveryUnicodeFormAcrossBlockEdges) {
  for (const char* line : {kPortuguese, kRussian, kChinese, "a 😀 b\n"}) {
    const std::string text = repeat(line, 9000);
    for (const char* encoding : {"UTF-8", "UTF-16LE", "UTF-16BE"}) {
      EXPECT_TRUE(read(encode(text, encoding)) == text) << encoding << " " << line;
      EXPECT_TRUE(read(encode("\uFEFF" + text, encoding)) == text) << encoding << " " << line;
      EXPECT_EQ(said, "");
    }
    EXPECT_TRUE(read(encode("\uFEFF" + text, "UTF-32LE")) == text);
  }
}

TEST_F(Decode, FollowsEachBomOfFilesJoinedWithCat) {
  std::string joined;
  for (const char* encoding :
       {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-16BE", "UTF-8", "UTF-8", "UTF-16BE"}) {
    joined += encode("\uFEFF"s + kPortuguese, encoding);
  }
  EXPECT_EQ("\uFEFF" + read(joined), repeat("\uFEFF"s + kPortuguese, 7));
  EXPECT_EQ(said, "");
}

TEST_F(Decode, JudgesWindows1252FromTheWholeFile) {
  // The first two bytes above ASCII happen to be valid UTF-8, and the rest come much later.
  const std::string text = "“CAFÉ”" + repeat("plain words\n", 900'000) + repeat(kPortuguese, 3);
  EXPECT_TRUE(read(encode(text.substr(3), "windows-1252")) == text.substr(3));
  EXPECT_CONTAINS(said, "in.txt as Windows-1252");
  EXPECT_EQ(read("caf\xE9"), "café");
}

TEST_F(Decode, ReplacesAndCountsAFewBadBytes) {
  const std::string rest = repeat("plain words\n", 20'000) + kPortuguese;
  EXPECT_TRUE(read("a\xFFz \xC3 " + rest + "\xE2\x80") == "a\uFFFDz \uFFFD " + rest + "\uFFFD");
  EXPECT_CONTAINS(said, "replaced 4 bad bytes");
  EXPECT_EQ(read("\xFF\xFEo\0\x00\xD8k\0"s), "o\uFFFDk");
  EXPECT_EQ(read("caf\xE9", "utf8"), "caf\uFFFD");
}

TEST_F(Decode, DetectsOtherEncodings) {
  const char* polish = "Wczoraj wieczorem długo chodziliśmy po mieście, mówiąc o książkach.\n";
  const char* turkish = "Dün akşam şehirde uzun bir yürüyüş yaptık ve kitaplardan konuştuk.\n";
  const char* japanese = "昨日の夜、私たちは静かな町を長い間歩いて、本について話しました。\n";
  for (const auto& [line, encoding] : {std::pair{kRussian, "windows-1251"},
                                       {kRussian, "koi8-r"},
                                       {kChinese, "gbk"},
                                       {japanese, "shift_jis"},
                                       {japanese, "euc-jp"},
                                       {polish, "windows-1250"},
                                       {polish, "iso-8859-2"},
                                       {turkish, "windows-1254"}}) {
    for (const int times : {20, 4000}) {
      const std::string text = repeat(line, times);
      EXPECT_TRUE(read(encode(text, encoding)) == text) << encoding << " " << times;
      EXPECT_TRUE(read(encode(text, encoding), encoding) == text) << encoding;
    }
  }
  EXPECT_CONTAINS(refusal(encode(repeat(kPortuguese, 20), "macintosh")), "--encoding");
}

TEST_F(Decode, RefusesAMixtureInEitherOrder) {
  const std::string utf8 = repeat(kPortuguese, 3000);
  const std::string legacy = encode(utf8, "windows-1252");
  EXPECT_CONTAINS(refusal(utf8 + legacy), "mixes UTF-8");
  EXPECT_CONTAINS(refusal(legacy + utf8), "mixes UTF-8");
}

TEST_F(Decode, TellsTextWithAStrayControlFromBinary) {
  for (const std::string& text :
       {"one\0two three\x01 four"s, "a\0b"s, repeat("alpha\0beta gamma\0"s, 50)}) {
    EXPECT_EQ(read(text), text);
  }
  std::string all_bytes;
  for (int i = 0; i < 5000; ++i) all_bytes += static_cast<char>(i * 7);
  EXPECT_CONTAINS(refusal(all_bytes), "binary");
  EXPECT_CONTAINS(refusal("\177ELF" + std::string(60, '\0')), "binary");
  EXPECT_CONTAINS(refusal("%PDF-1.7\n"), "pdftotext");
  EXPECT_CONTAINS(refusal("{\\rtf1 hello}"), "office");
}

}  // namespace
}  // namespace wordwarp::text
