#include "wordwarp/checkpoint.hpp"

#include <gtest/gtest.h>

#include <atomic>

#include "corpus/synthetic.hpp"
#include "support/helpers.hpp"
#include "support/training.hpp"
#include "train/checkpoint/settings.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::training {
namespace {

TrainOptions saving_to(const std::string& path, TrainOptions options = {}) {
  options.dim = 5;
  options.window = 2;
  options.epochs = 2;
  options.placement.backend = Backend::kCpu;
  options.checkpoint = path;
  options.resume = true;
  return options;
}

class EachModel : public testing::TestWithParam<TrainOptions> {};

TEST_P(EachModel, ResumesToTheSameBytesWhereverItIsInterrupted) {
  const test::Folder folder;
  // Three batches to an epoch.
  const Corpus corpus = corpus::make_synthetic(200, 1'100'000, 1);
  TrainOptions options = GetParam();
  options.sample = 1e-6;
  options.combine_tokens = 250'000;
  train(corpus, saving_to(folder.path("whole"), options), {.threads = 1});

  int runs = 0;
  for (bool finished = false; !finished && runs < 20; ++runs) {
    std::atomic<bool> stop = false;
    try {
      train(corpus, saving_to(folder.path("pieces"), options),
            {.threads = 1,
             .on_progress = [&](const Progress&) { stop = true; },
             .is_cancelled = [&] { return stop.load(); }});
      finished = true;
    } catch (const Cancelled&) {
      EXPECT_TRUE(stop);
    }
  }
  EXPECT_EQ(runs, 7);
  EXPECT_TRUE(folder.read("pieces") == folder.read("whole"));
}

/// At so low a rate that nothing moves, an update must leave every old word where it was.
TEST_P(EachModel, AnUpdateKeepsOldWordsAndAddsNewOnes) {
  const test::Folder folder;
  const std::vector old_text{folder.write("old", test::repeat("one two three two\n", 50))};
  const std::vector new_text{
      folder.write("new", test::repeat("novel three three three\n", 90) + "one rare")};
  TrainOptions options = saving_to(folder.path("run"), GetParam());
  options.sample = 0;
  options.keep_output = true;
  const TrainResult before = train(Corpus::read(old_text), options);

  const Checkpoint checkpoint = Checkpoint::open(folder.path("run"));
  options = checkpoint.train_options();
  options.alpha = 1e-12;
  options.keep_output = true;
  const Corpus corpus = Corpus::read(new_text, checkpoint.corpus_options());
  const TrainResult after = train(corpus, options);

  const std::vector<std::pair<std::string, int>> counts{
      {"three", 320}, {"two", 100}, {"novel", 90}, {"one", 51}};
  ASSERT_EQ(corpus.vocabulary_size(), counts.size());
  for (std::size_t id = 0; id < counts.size(); ++id) {
    const auto& [word, count] = counts[id];
    EXPECT_EQ(corpus.word(id), word);
    EXPECT_EQ(corpus.count(id), count);
    if (word == "novel") continue;
    EXPECT_EQ(after.vectors.vector(word), before.vectors.vector(word));
    if (!before.output_vectors || !after.output_vectors) continue;
    EXPECT_EQ(after.output_vectors->vector(word), before.output_vectors->vector(word));
  }
  EXPECT_THROW(train(Corpus::read(new_text), options), UsageError);
}

TEST_P(EachModel, AModelInMemoryIsTheOneThatARunStartsFromAndEndsWith) {
  const test::Folder folder;
  const Corpus corpus = corpus::make_synthetic(40, 2000, 1);
  TrainOptions options = saving_to(folder.path("run"), GetParam());
  const Vectors direct = train(corpus, options, {.threads = 1}).vectors;

  options.checkpoint.clear();
  options.resume = false;
  options = Checkpoint::untrained(corpus, options).train_options();
  options.keep_model = true;
  std::vector<Vectors> by_epoch;
  options.on_epoch = [&](const EpochEnd& end) { by_epoch.push_back(end.model().vectors()); };
  OutputFile file(folder.path("saved"));
  train(corpus, options, {.threads = 1}).model->save(file, "mine");
  file.commit();

  const Checkpoint saved = Checkpoint::open(folder.path("saved"));
  EXPECT_EQ(saved.notes(), "mine");
  ASSERT_EQ(by_epoch.size(), 2);
  EXPECT_NE(by_epoch[0].vector("w0"), direct.vector("w0"));
  for (const char* word : {"w0", "w7", "w7x"}) {
    EXPECT_EQ(by_epoch[1].vector(word), direct.vector(word));
    EXPECT_EQ(saved.vectors().vector(word), direct.vector(word));
  }
}

INSTANTIATE_TEST_SUITE_P(Checkpoint, EachModel, testing::ValuesIn(test::algorithms()),
                         test::name_algorithm);

TEST(Checkpoint, EveryFlippedOrMissingByteIsNoticed) {
  const test::Folder folder;
  train(corpus::make_synthetic(8, 200, 1), saving_to(folder.path("run")));
  const std::string whole = folder.read("run");
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string flipped = whole;
    flipped[at] ^= 0x10;
    EXPECT_THROW(Checkpoint::open(folder.write("bad", flipped)), InputError) << at;
    EXPECT_THROW(Checkpoint::open(folder.write("bad", whole.substr(0, at))), InputError) << at;
  }
}

TEST(Settings, AreStoredAsTheFlagsSpellThem) {
  const Settings settings{
      {.text = {.tokenization = Tokenization::kWords, .lowercase = true}, .min_count = 2},
      {.model = Model::kCbow,
       .sample = 1e-5,
       .min_alpha = 0.01,
       .subwords = SubwordOptions{2, 4, 99}}};
  const std::string text = settings.to_text();
  for (const char* line :
       {"\nmodel cbow\n", "\nsubwords 2-4\n", "\nbuckets 99\n", "\nsample 1e-05\n",
        "\ntokenize words\n", "\nmin-alpha 0.01\n", "alpha 0.05\n"}) {
    EXPECT_CONTAINS(text, line);
  }
  EXPECT_EQ(Settings::from_text(text).value_or(Settings()).to_text(), text);
  EXPECT_FALSE(Settings::from_text(text).value_or(Settings()).training.reproducible);
  EXPECT_TRUE(
      Settings::from_text(text + "reproducible on\n").value_or(Settings()).training.reproducible);
  EXPECT_FALSE(Settings::from_text(text + "model novel\n"));
  EXPECT_FALSE(Settings::from_text(text + "colour red\n"));
  EXPECT_FALSE(Settings::from_text(text.substr(text.find('\n'))));
}

}  // namespace
}  // namespace wordwarp::training
