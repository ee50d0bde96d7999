#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

#include <algorithm>
#include <array>
#include <utility>

#include "bindings/arrays.hpp"
#include "bindings/runner.hpp"
#include "bindings/tokens.hpp"
#include "train/held/held_model.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::python {
namespace {

using training::HeldModel;

/// The arrays are in the order of the members of `HeldWeights`.
struct Weights {
  std::array<Given<float, 2>, 4> matrices;
  std::array<Given<const float, 1>, 2> shares;

  [[nodiscard]] training::HeldWeights held() const {
    return {span_of(matrices[0]), span_of(matrices[1]), span_of(matrices[2]),
            span_of(matrices[3]), span_of(shares[0]),   span_of(shares[1])};
  }
};

/// Returns the corpus, or None if the sentences have no token, and the number of sentences.
std::pair<std::optional<Corpus>, std::uint64_t> from_sentences(const nb::iterable& sentences,
                                                               const CorpusOptions& options,
                                                               unsigned threads) {
  constexpr std::uint64_t kSentencesPerTurn = 4096;
  constexpr std::uint64_t kFewTokens = 100'000;
  Runner runner(threads);
  Context context = runner.context();
  context.threads = 1;  // Using OpenMP on this thread would hang a forked process.
  CorpusBuilder builder(options, context);
  SentenceReader reader(true);
  std::uint64_t tokens = 0;
  for (const nb::handle sentence : sentences) {
    const auto words = reader.read(sentence);
    builder.add_sentence(words);
    tokens += words.size();
    if (reader.sentences() % kSentencesPerTurn == 0) const nb::gil_scoped_release let_others_run;
  }
  if (tokens == 0) return {std::nullopt, reader.sentences()};
  const auto finish = [&](const Context&) { return std::move(builder).finish(); };
  return {tokens < kFewTokens ? finish(context) : runner.run(finish), reader.sentences()};
}

Corpus read_files(const std::vector<Path>& paths, const CorpusOptions& options, unsigned threads) {
  return Runner(threads).run(
      [&](const Context& context) { return Corpus::read(to_strings(paths), options, context); });
}

/// Returns better values for `epochs` and `sample`, if the corpus is too small for the options.
std::optional<std::pair<int, double>> advice_for(const Corpus& corpus,
                                                 const TrainOptions& options) {
  const std::optional<Effort> better = advise_effort(corpus, options);
  if (!better) return std::nullopt;
  return std::pair(better->epochs, better->sample);
}

/// Returns the keys that occur at least `least` times, the most frequent first, and their counts.
std::pair<nb::list, Given<std::uint64_t, 1>> counts_of(const Corpus& corpus, std::uint64_t least) {
  const auto& [words, all] = corpus.data().vocabulary;
  std::vector counts(all.begin(), std::ranges::partition_point(
                                      all, [&](std::uint64_t count) { return count >= least; }));
  nb::list keys = to_keys(words, counts.size());
  return {keys, to_array(std::move(counts))};
}

Given<const std::uint32_t, 1> ids_of(const Corpus& corpus) {
  return {corpus.data().ids.data(), {corpus.data().ids.size()}, nb::find(&corpus)};
}

/// Returns the summed loss, and how many of the text's tokens are in the model's vocabulary.
std::pair<double, std::uint64_t> train_held(const HeldModel& model, const Corpus& text,
                                            const Weights& weights, const TrainOptions& options,
                                            std::pair<std::uint64_t, std::uint64_t> epochs,
                                            unsigned threads, double report_seconds) {
  const auto [loss, tokens] = Runner(threads, report_seconds).run([&](const Context& context) {
    check_options(options);
    return model.train(text, weights.held(), options, {epochs.first, epochs.second}, context);
  });
  return {loss.sum, tokens};
}

void bind_model(nb::module_& module) {
  using Matrix = Given<float, 2>;
  using Shares = Given<const float, 1>;
  nb::class_<Weights>(module, "Weights")
      .def(
          "__init__",
          [](Weights* weights, const Matrix& inputs, const Matrix& buckets, const Matrix& outputs,
             const Matrix& nodes, const Shares& input_shares, const Shares& bucket_shares) {
            std::construct_at(
                weights, Weights{{inputs, buckets, outputs, nodes}, {input_shares, bucket_shares}});
          },
          nb::arg().noconvert(), nb::arg().noconvert(), nb::arg().noconvert(),
          nb::arg().noconvert(), nb::arg(), nb::arg());
  nb::class_<HeldModel>(module, "HeldModel")
      .def("__init__",
           [](HeldModel* model, const nb::list& keys, const Given<const std::uint64_t, 1>& counts,
              const TrainOptions& options) {
             check_options(options);
             std::construct_at(model, to_words(keys, kIntegerMark), span_of(counts), options);
           })
      .def("initialize",
           [](const HeldModel& model, const Weights& weights, std::size_t first_new,
              std::uint64_t seed) {
             Runner().run(
                 [&](const Context&) { model.initialize(weights.held(), first_new, seed); });
           })
      .def("train", train_held)
      .def("to_checkpoint",
           [](const HeldModel& model, const Weights& weights, const TrainOptions& options,
              const CorpusOptions& reading, bool is_finished) {
             return Runner().run([&](const Context& context) {
               return model.to_checkpoint(weights.held(), options, reading, is_finished, context);
             });
           })
      .def("path_to", [](const HeldModel& model, const nb::object& key) {
        nb::list keys;
        keys.append(key);
        return model.path_to(to_words(keys, kIntegerMark)[0]);
      });
}

void bind_training_options(nb::module_& module) {
  nb::class_<SubwordOptions>(module, "SubwordOptions")
      .def(nb::init<>())
      .def_rw("shortest", &SubwordOptions::shortest)
      .def_rw("longest", &SubwordOptions::longest)
      .def_rw("buckets", &SubwordOptions::buckets);
  nb::class_<CorpusOptions>(module, "CorpusOptions")
      .def(nb::init<>())
      .def("options", options_of<CorpusOptions>(declare_corpus), nb::keep_alive<0, 1>())
      .def_prop_rw(
          "tokenizer_version",
          [](const CorpusOptions& options) { return options.text.tokenizer_version; },
          [](CorpusOptions& options, std::uint32_t version) {
            options.text.tokenizer_version = std::min(version, kTokenizerVersion);
          });
  nb::class_<TrainOptions>(module, "TrainOptions")
      .def(nb::init<>())
      .def("options", options_of<TrainOptions>(declare_training), nb::keep_alive<0, 1>())
      .def_rw("placement", &TrainOptions::placement)
      .def_rw("subwords", &TrainOptions::subwords)
      .def_rw("sums_context", &TrainOptions::sums_context)
      .def("check", [](const TrainOptions& options) {
        Runner().run([&](const Context&) { check(options); });
      });
}

}  // namespace

void bind_training(nb::module_& module) {
  bind_training_options(module);
  nb::class_<Corpus>(module, "Corpus")
      .def_static("read", read_files)
      .def_static("from_sentences", from_sentences)
      .def("sentences", &Corpus::sentences)
      .def("advise_effort", advice_for)
      .def("tokens", &Corpus::tokens)
      .def("size", &Corpus::vocabulary_size)
      .def("counts", counts_of)
      .def("ids", ids_of);
  bind_model(module);
}

}  // namespace wordwarp::python
