#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

#include <utility>

#include "bindings/bindings.hpp"
#include "bindings/runner.hpp"
#include "wordwarp/checkpoint.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::python {
namespace {

/// An epoch's end as Python holds it, which may be for longer than it lasts.
struct Epoch {
  EpochEnd end;

  [[nodiscard]] Checkpoint model() const {
    if (!end.model) throw UsageError("that epoch is over");
    const nb::gil_scoped_release no_gil;
    return end.model();
  }
};

/// Also returns how many sentences there were.
std::pair<Corpus, std::uint64_t> from_sentences(const nb::iterable& sentences,
                                                const CorpusOptions& options, unsigned threads) {
  Runner runner(threads);
  CorpusBuilder builder(options, runner.context());
  std::vector<std::string_view> tokens;
  std::uint64_t count = 0;
  for (const nb::handle sentence : sentences) {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (count++ == 0 && nb::isinstance<nb::str>(sentence)) {
      nb::module_::import_("wordwarp.errors")
          .attr("warn")("a sentence is a string, so its words are its characters; split it first");
    }
    const nb::object items =
        nb::steal(PySequence_Fast(sentence.ptr(), "a sentence must be a list"));
    if (!items.is_valid()) throw nb::python_error();
    tokens.clear();
    for (PyObject* token :
         std::span(PySequence_Fast_ITEMS(items.ptr()), PySequence_Fast_GET_SIZE(items.ptr()))) {
      if (PyUnicode_Check(token) == 0) {
        nb::raise_type_error("sentence %s holds a token of type %s, and tokens must be str",
                             std::to_string(count).c_str(), Py_TYPE(token)->tp_name);
      }
      Py_ssize_t size = 0;
      const char* text = PyUnicode_AsUTF8AndSize(token, &size);
      if (text == nullptr) throw nb::python_error();
      tokens.emplace_back(text, size);
    }
    builder.add_sentence(tokens);
    constexpr std::uint64_t kSentencesPerTurn = 4096;
    if (count % kSentencesPerTurn == 0) const nb::gil_scoped_release let_others_run;
  }
  return {runner.run([&](const Context&) { return std::move(builder).finish(); }), count};
}

Corpus read_files(const std::vector<Path>& paths, const CorpusOptions& options, unsigned threads) {
  return Runner(threads).run(
      [&](const Context& context) { return Corpus::read(to_strings(paths), options, context); });
}

/// The epochs and the sample.
std::optional<std::pair<int, double>> advice_for(const Corpus& corpus,
                                                 const TrainOptions& options) {
  const std::optional<Effort> better = advise_effort(corpus, options);
  if (!better) return std::nullopt;
  return std::pair(better->epochs, better->sample);
}

Checkpoint untrained(const Corpus& corpus, const TrainOptions& options, unsigned threads) {
  return Runner(threads).run(
      [&](const Context& context) { return Checkpoint::untrained(corpus, options, context); });
}

std::pair<Checkpoint, Vectors> run_training(const Corpus& corpus, TrainOptions options,
                                            const nb::callable& on_epoch, unsigned threads,
                                            double report_seconds) {
  Runner runner(threads, report_seconds);
  options.keep_model = true;
  options.on_epoch = [&](const EpochEnd& end) {
    runner.call([&] {
      const nb::object epoch = nb::cast(Epoch{end});
      const auto expire = [](Epoch* held) { held->end.model = nullptr; };
      const std::unique_ptr<Epoch, decltype(expire)> lasting(nb::inst_ptr<Epoch>(epoch));
      on_epoch(epoch);
    });
  };
  const TrainResult result =
      runner.run([&](const Context& context) { return train(corpus, options, context); });
  return {*result.model, result.vectors};
}

Checkpoint open_model(const Path& path) {
  return Runner().run([&](const Context& context) { return Checkpoint::open(path, context); });
}

void save_model(const Checkpoint& model, const Path& path, const std::string& notes) {
  Runner().run([&](const Context&) {
    OutputFile file(path);
    model.save(file, notes);
    file.commit();
  });
}

Vectors vectors_of(const Checkpoint& model) {
  return Runner().run([&](const Context& context) { return model.vectors(context); });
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
      .def_rw("max_vocabulary", &CorpusOptions::max_vocabulary)
      .def_rw("fixed_vocabulary", &CorpusOptions::fixed_vocabulary);
  nb::class_<TrainOptions>(module, "TrainOptions")
      .def(nb::init<>())
      .def("options", options_of<TrainOptions>(declare_training), nb::keep_alive<0, 1>())
      .def_rw("placement", &TrainOptions::placement)
      .def_rw("subwords", &TrainOptions::subwords)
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
      .def("tokens_in_vocabulary", &Corpus::tokens_in_vocabulary);
  nb::class_<Checkpoint>(module, "Checkpoint")
      .def_static("open", open_model)
      .def_static("untrained", untrained)
      .def("save", save_model)
      .def("notes", &Checkpoint::notes)
      .def("corpus_options", &Checkpoint::corpus_options)
      .def("train_options", &Checkpoint::train_options)
      .def("vectors", vectors_of);
  nb::class_<Epoch>(module, "Epoch")
      .def_prop_ro("number", [](const Epoch& epoch) { return epoch.end.epoch; })
      .def_prop_ro("summed_loss",
                   [](const Epoch& epoch) {
                     return epoch.end.loss * static_cast<double>(epoch.end.predictions);
                   })
      .def("model", &Epoch::model);
  module.def("train", run_training);
}

}  // namespace wordwarp::python
