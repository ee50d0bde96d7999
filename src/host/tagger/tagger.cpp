#include "wordwarp/tagger.hpp"

#include <fmt/format.h>

#include <deque>
#include <filesystem>

#include "base/parallel.hpp"
#include "tagger/annotator.hpp"
#include "tagger/conllu_writer.hpp"
#include "tagger/languages.hpp"
#include "tagger/training/training.hpp"
#include "text/reading/chunk_reader.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/options.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace {

std::string name_of_file(const std::string& path) { return std::filesystem::path(path).filename(); }

std::string describe_source(std::span<const std::string> treebanks, std::size_t words,
                            const TaggerOptions& options) {
  std::vector<std::string> names(treebanks.size());
  std::ranges::transform(treebanks, names.begin(), name_of_file);
  if (!options.source.empty()) names = {options.source};
  return printable(fmt::format("{} ({}){}", fmt::join(names, ", "), count_of(words, "word"),
                               options.vectors_file.empty()
                                   ? ""
                                   : " and the vectors " + name_of_file(options.vectors_file)));
}

}  // namespace

void declare_tagger_training(Options& options, TaggerOptions& tagger) {
  options.section("Training");
  options.text("--vectors", "FILE", tagger.vectors_file,
               "Word vectors of the language, which help with unknown words");
  options.text("--source", "TEXT", tagger.source,
               "Whose treebank it is, for tables to say [the files' names]");
  options.integer("--seed", tagger.seed, 0, UINT64_MAX, "Of every random choice");
}

Tagger Tagger::train(std::span<const std::string> treebanks, const TaggerOptions& options,
                     const Context& context) {
  constexpr std::uint64_t kMostVectors = 150'000;
  const std::vector<tagger::Sentence> sentences = tagger::read_treebank(treebanks, context);
  std::optional<Vectors> vectors;
  if (!options.vectors_file.empty())
    vectors = Vectors::load(options.vectors_file, {kMostVectors}, context);
  if (vectors && vectors->size() == kMostVectors)
    tell(context, Severity::kNote,
         "using the vectors of the first " + count_of(kMostVectors, "word"));
  const std::shared_ptr<tagger::Model> model =
      tagger::learn_model(sentences, vectors ? &*vectors : nullptr, options.seed, context);
  model->source = describe_source(treebanks, tagger::count_words(sentences), options);
  if (model->lemmas.keys.size() == 0)
    tell(context, Severity::kWarning, "the treebank has no lemmas, so the tagger will give none");
  return Tagger(model);
}

Tagger Tagger::load(const std::string& name, const Context& context) {
  return Tagger(tagger::Model::load(tagger::path_of_tagger(name), context));
}

void Tagger::save(OutputFile& file) const { model_->save(file); }

const std::string& Tagger::source() const { return model_->source; }

TaggedText Tagger::write_conllu(std::span<const std::string> paths, const TextOptions& options,
                                const std::function<void(std::string_view)>& sink,
                                const Placement& placement, const Context& context) const {
  struct Worker {
    tagger::Annotator annotator;
    text::Chunk chunk;
    tagger::ConlluText text;
  };
  tagger::Tagging tagging(model_, placement, context);
  text::ReadingOptions reading{options};
  reading.text.tagger = source();  // Any name makes the reader keep sentences whole.
  text::ChunkReader reader(paths, reading, context);
  std::deque<Worker> workers;
  while (workers.size() < thread_count(context)) workers.push_back({{tagging, options.sentences}});
  TaggedText done;
  std::string out = fmt::format("# tagger = wordwarp: {}\n", describe_tagging(source()));
  base::run_pipeline(thread_count(context),
                     {[&](unsigned i) { return reader.next(workers[i].chunk); },
                      [&](unsigned i) {
                        workers[i].annotator.annotate(workers[i].chunk);
                        workers[i].text.take(workers[i].chunk);
                      },
                      [&](unsigned i) {
                        if (workers[i].chunk.given.empty()) return;
                        workers[i].text.append_to(out, done.sentences);
                        sink(out);
                        out.clear();
                        done.sentences += workers[i].text.sentences();
                        done.tokens += workers[i].chunk.given.size();
                      }});
  if (done.tokens == 0)
    throw InputError(fmt::format("found no words in {}; the input is empty or holds no plain text",
                                 fmt::join(paths, ", ")));
  done.backend = tagging.backend();
  return done;
}

std::string describe_tagging(const std::string& source) {
  return source.empty() ? ""
                        : "lemmas and tags are model-labelled, by a tagger trained on " + source;
}

}  // namespace wordwarp
