#include "corpus/read_corpus.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/simd.hpp"
#include "base/token_id.hpp"
#include "reference/tokenizer.hpp"
#include "support/helpers.hpp"
#include "support/ranks.hpp"
#include "sync/communicator.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/machine.hpp"

namespace wordwarp::corpus {
namespace {

using reference::Sentences;

Sentences sentences_of(const CorpusData& corpus) {
  Sentences sentences;
  for (const std::uint32_t token : corpus.ids) {
    if (base::starts_sentence(token)) sentences.emplace_back();
    sentences.at(sentences.size() - 1).emplace_back(corpus.vocabulary.words[base::word_of(token)]);
  }
  return sentences;
}

rc::Gen<std::string> awkward_text() {
  const std::vector<std::string> parts{"a",
                                       "the",
                                       "The",
                                       "É",
                                       "e\u0301",
                                       "ção",
                                       "7",
                                       "42",
                                       "abcdefghijkl",
                                       "мир",
                                       "Σ",
                                       "中国",
                                       "音乐",
                                       "。",
                                       "，",
                                       "한",
                                       "\u1112\u1161\u11AB",
                                       "カタ",
                                       "แมว",
                                       "אב",
                                       "😀",
                                       "\u200D",
                                       "\u00AD",
                                       "\u0301",
                                       " ",
                                       " ",
                                       " ",
                                       "  ",
                                       "\t",
                                       "\n",
                                       "\n",
                                       "\r",
                                       "\r\n",
                                       "\u00A0",
                                       "\u0085",
                                       "\u2028",
                                       "\uFEFF",
                                       ".",
                                       ",",
                                       ";",
                                       "'",
                                       "’",
                                       "\"",
                                       "-",
                                       "-",
                                       "\u2011",
                                       "—",
                                       "_",
                                       "@",
                                       ":",
                                       "(",
                                       "/",
                                       "?",
                                       "½",
                                       "€"};
  return rc::gen::map(rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(parts)),
                      [](const std::vector<std::string>& chosen) {
                        std::string text = "start start ";
                        for (const std::string& part : chosen) text += part;
                        return text;
                      });
}

RC_GTEST_PROP(ReadCorpus, SeesThroughItalicsAndUnseenMarksHoweverTheWorkIsCut, ()) {
  using Piece = std::string;
  std::string text;
  std::vector<std::string> expected;
  for (int count = *rc::gen::inRange(1, 40); count > 0; --count) {
    const Piece start = *rc::gen::element<Piece>("gar", "É", "x1");
    const Piece end = *rc::gen::element<Piece>("ten", "ção");
    text += *rc::gen::element<Piece>("", "_", "(__", "\u200E", "“_") + start;
    text += *rc::gen::element<Piece>("", "\u00AD", "\u00AD\n", "\u00AD\r\n  ", "\u200D", "\u2060") +
            end;
    text += *rc::gen::element<Piece>(" ", "_ ", "_, ", "\u200F ", "._\n");
    expected.push_back(start + end);
  }
  const test::Folder folder;
  const CorpusOptions options{{.tokenization = Tokenization::kWords}, 1};
  std::vector<std::string> found;
  for (const auto& sentence :
       sentences_of(read_corpus(std::array{folder.write("in", text)}, options, {.threads = 3},
                                {*rc::gen::element(1U, 7U, 64U, 4096U), 1000})))
    found.insert(found.end(), sentence.begin(), sentence.end());
  RC_ASSERT(found == expected);
}

RC_GTEST_PROP(ReadCorpus, EqualsTheSlowTokenizerHoweverTheWorkIsCut,
              (bool lowercase, bool keep_hyphens, bool zero_digits)) {
  CorpusOptions options{{*rc::gen::element(Tokenization::kWhitespace, Tokenization::kWords,
                                           Tokenization::kWordsAndPunctuation),
                         lowercase, keep_hyphens, zero_digits,
                         *rc::gen::element(SentenceUnit::kLine, SentenceUnit::kParagraph)},
                        *rc::gen::element(1U, 2U),
                        *rc::gen::element(0U, 100U, 1U << 20)};
  options.text.tokenizer_version = 1;  // Unicode's rules alone.
  const ReadingGrain grain{*rc::gen::element(1U, 7U, 64U, 4096U), *rc::gen::element(3U, 1000U)};
  const test::Folder folder;
  Sentences expected;
  std::map<std::string, std::uint64_t> counts;
  for (const char* name : {"1", "2", "3"}) {
    const std::string text = *rc::gen::scale(2, awkward_text());
    folder.write(name, text);
    for (const auto& sentence : reference::tokenize(text, options.text)) {
      expected.push_back(sentence);
      for (const std::string& word : sentence) ++counts[word];
    }
  }
  for (auto& sentence : expected) {
    std::erase_if(sentence,
                  [&](const std::string& word) { return counts[word] < options.min_count; });
  }
  std::erase(expected, std::vector<std::string>());

  use_simd_target(*rc::gen::elementOf(base::simd_targets()));
  const CorpusData corpus = read_corpus(std::array{folder.path()}, options,
                                        {.threads = *rc::gen::element(1U, 3U, 8U)}, grain);
  use_simd_target("auto");
  RC_ASSERT(sentences_of(corpus) == expected);
  const auto& [words, found_counts] = corpus.vocabulary;
  for (std::size_t id = 0; id < words.size(); ++id) {
    RC_ASSERT(found_counts[id] == counts[std::string(words[id])]);
    if (id == 0) continue;
    RC_ASSERT(std::pair(found_counts[id], words[id - 1]) <
              std::pair(found_counts[id - 1], words[id]));
  }
}

RC_GTEST_PROP(ReadCorpus, RanksBetweenThemHoldTheStreamOfOneProcess, ()) {
  CorpusOptions options;
  options.text.tokenization = *rc::gen::element(Tokenization::kWhitespace, Tokenization::kWords);
  options.text.sentences = *rc::gen::element(SentenceUnit::kLine, SentenceUnit::kParagraph);
  options.min_count = *rc::gen::element(1U, 2U);
  options.memory_bytes = *rc::gen::element(0U, 1U << 20);
  const test::Folder folder;
  folder.write("1", test::repeat(*awkward_text(), *rc::gen::element(0, 1, 400)));
  folder.write("2", *rc::gen::scale(2, awkward_text()));
  folder.write("3", test::repeat("caf\xE9 in Latin-1\n", *rc::gen::element(0, 20)));
  const std::array paths{folder.path()};
  const Corpus whole = Corpus::read(paths, options, {.threads = 1});

  std::vector shards(*rc::gen::inRange<std::size_t>(2, 8), whole);
  test::on_ranks(static_cast<int>(shards.size()), [&](const Context& context) {
    shards[context.ranks->rank()] = Corpus::read(paths, options, context);
  });
  std::uint64_t covered = 0;
  for (const Corpus& corpus : shards) {
    const CorpusData& data = corpus.data();
    RC_ASSERT(data.vocabulary.words.text() == whole.data().vocabulary.words.text());
    RC_ASSERT(data.vocabulary.counts == whole.data().vocabulary.counts);
    RC_ASSERT(data.tokens_read == whole.tokens());
    RC_ASSERT(
        std::ranges::equal(data.ids, whole.data().ids.subspan(data.shard.first, data.ids.size())));
    RC_ASSERT(data.shard.own.begin == std::exchange(covered, data.shard.own.end));
    RC_ASSERT(data.shard.own.size() - (whole.tokens_in_vocabulary() / shards.size()) <= 1);
  }
  RC_ASSERT(covered == whole.tokens_in_vocabulary());
}

TEST(ReadCorpus, ThreadsTellWhatOneWouldOfOddFiles) {
  const test::Folder folder;
  for (int i = 10; i < 40; ++i) {
    const std::string name = std::to_string(i);
    folder.write(name + ".txt",
                 test::repeat("plain words\n", 20) + (i % 3 == 0 ? "caf\xE9\n" : ""));
    if (i % 2 == 0) folder.write(name + ".bin", std::string(300, '\0'));
  }
  const auto read_on = [&](unsigned threads) {
    std::string said;
    Context context = test::listening(said);
    context.threads = threads;
    const CorpusData corpus =
        read_corpus(std::array{folder.path()}, {}, context, {.chunk_bytes = 64});
    return std::pair(sentences_of(corpus), said);
  };
  const auto alone = read_on(1);
  EXPECT_CONTAINS(alone.second, "12.txt and 9 other files as Windows-1252");
  EXPECT_CONTAINS(alone.second, "skipped 5 more files");
  for (const unsigned threads : {2, 7, 16}) EXPECT_EQ(read_on(threads), alone);
}

TEST(ReadCorpus, ThreadsReportTheFirstBadFile) {
  const test::Folder folder;
  folder.write("1.txt", test::repeat("plain words\n", 3000));
  for (const char* name : {"2.jsonl", "3.jsonl"})
    folder.write(name, test::repeat("{\"text\": \"a\"}\n", *name == '2' ? 3000 : 1) + "{\n" +
                           test::repeat("{\"text\": \"a\"}\n", 3000));
  try {
    read_corpus(std::array{folder.path()}, {}, {.threads = 8}, {.chunk_bytes = 64});
    ADD_FAILURE() << "nothing was thrown";
  } catch (const InputError& error) {
    EXPECT_CONTAINS(error.what(), "2.jsonl");
  }
}

TEST(ReadCorpus, SkipsAndCountsOverlongTokens) {
  const test::Folder folder;
  const std::string longest(1024, 'x');
  const std::string text =
      "a\n" + std::string(700'000, 'y') + " " + longest + " " + longest + "x b";
  std::string said;
  const CorpusData corpus =
      read_corpus(std::array{folder.write("in", text)}, {.min_count = 1}, test::listening(said));
  EXPECT_EQ(sentences_of(corpus), (Sentences{{"a"}, {longest, "b"}}));
  EXPECT_EQ(said, "skipped 2 tokens longer than 1,024 bytes\n");
}

TEST(ReadCorpus, CutsOneLineWithoutSpacesIntoChunks) {
  const test::Folder folder;
  const Context context;
  text::ChunkReader reader(std::array{folder.write("in", test::repeat("我们喜欢音乐。", 100'000))},
                           {{Tokenization::kWords}}, context);
  int chunks = 0;
  for (text::Chunk chunk; reader.next(chunk);) ++chunks;
  EXPECT_GE(chunks, 8);
}

TEST(ReadCorpus, SpillsOnlyPastItsBudget) {
  const test::Folder folder;
  const std::array paths{folder.write("in", test::repeat("a b ", 500))};
  EXPECT_FALSE(read_corpus(paths, {.memory_bytes = 4000}, {}).storage->is_on_disk());
  EXPECT_TRUE(read_corpus(paths, {.memory_bytes = 3999}, {}).storage->is_on_disk());
  EXPECT_THROW(read_corpus(paths, {.memory_bytes = 0}, {.temp_directory = folder.path("no")}),
               OutputError);
}

}  // namespace
}  // namespace wordwarp::corpus
