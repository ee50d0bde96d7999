#include <gtest/gtest.h>
#include <unicode/brkiter.h>

#include <array>
#include <set>

#include "concord/index/index_data.hpp"
#include "concord/indexing/build_index.hpp"
#include "support/dice.hpp"
#include "support/helpers.hpp"

namespace wordwarp {
namespace {

/// Where each token starts in the text, and whether a sentence does there.
std::vector<std::pair<std::size_t, bool>> indexed(const std::string& text,
                                                  const IndexOptions& options,
                                                  std::size_t chunk_bytes = 4096) {
  const test::Folder folder;
  OutputFile file(folder.path("index"));
  concord::build_index(std::array{folder.write("in", text)}, file, options, {}, {}, chunk_bytes);
  file.commit();
  const concord::IndexData index(folder.path("index"));
  std::vector<std::pair<std::size_t, bool>> tokens;
  for (std::size_t at = 0, offset = index.preamble(index.document(0)).size(); at < index.tokens();
       ++at) {
    tokens.emplace_back(offset, index.starts_sentence(at));
    offset += index.form(index.form_at(at)).text.size();
  }
  return tokens;
}

TEST(Sentences, StartWhereIcuSaysOfTheWholeText) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::BreakIterator> breaks(
      icu::BreakIterator::createSentenceInstance(icu::Locale::getRoot(), status));
  for (unsigned seed = 0; seed < 150 && !HasFailure(); ++seed) {
    test::Dice dice(seed);
    std::string text;
    for (int i = 0; i < 200; ++i) {
      text += dice.among({"The", "dog", "etc", "1984", "Éva", "été", "3.5", "我"});
      text += dice.among(
          {" ", ". ", " ", "? ", ", ", ".” ", "... ", ". (", "!\" “", "., ", "。 ", " . ", ".) "});
    }
    IndexOptions options{.memory_bytes = dice.among({0U, 1U << 30})};
    // The later rules go on after quoted speech, where ICU does not.
    options.text.tokenizer_version = 1;
    options.text.tokenization = dice.among(
        {Tokenization::kWords, Tokenization::kWordsAndPunctuation, Tokenization::kWhitespace});
    const icu::LocalUTextPointer whole(
        utext_openUTF8(nullptr, text.data(), std::ssize(text), &status));
    breaks->setText(whole.getAlias(), status);
    std::int32_t next = 0;
    for (const auto& [offset, starts] : indexed(text, options, dice.among({7U, 4096U}))) {
      ASSERT_EQ(starts, std::cmp_greater_equal(offset, next))
          << seed << ": " << text.substr(offset - std::min<std::size_t>(offset, 12), 30);
      while (std::cmp_greater_equal(offset, next)) next = breaks->next();
    }
  }
}

std::string first_letters(const std::string& text, const IndexOptions& options = {}) {
  std::string letters;
  for (const auto& [offset, starts] : indexed(text, options))
    letters += starts ? text.substr(offset, 1) : "";
  return letters;
}

TEST(Sentences, GoOnAfterTitlesInitialsAndWrappedLines) {
  const std::string text =
      "Ask Mr. Jones and\r\nJ. R. Hart. Better not, said I. Chapter two\r\n \r\ndawn came";
  EXPECT_EQ(first_letters(text), "ABCd");
  for (const Tokenization tokenization :
       {Tokenization::kWhitespace, Tokenization::kWordsAndPunctuation})
    EXPECT_EQ(first_letters(
                  text, {{.tokenization = tokenization, .sentences = SentenceUnit::kParagraph}}),
              "ABCd");
  EXPECT_EQ(first_letters(
                text, {{.tokenization = Tokenization::kWords, .sentences = SentenceUnit::kLine}}),
            "AJBCd");
}

}  // namespace
}  // namespace wordwarp
