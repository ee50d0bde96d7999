#include "wordwarp/vectors.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>

#include "bindings/bindings.hpp"
#include "bindings/runner.hpp"
#include "wordwarp/evaluate.hpp"
#include "wordwarp/neighbours.hpp"

namespace wordwarp::python {
namespace {

using Rows = nb::ndarray<nb::numpy, const float, nb::ndim<2>>;

Vectors load(const Path& path, std::uint64_t limit, const std::string& encoding) {
  return Runner().run(
      [&](const Context& context) { return Vectors::load(path, {limit, encoding}, context); });
}

void save(const Vectors& vectors, const Path& path, VectorFormat format) {
  Runner().run([&](const Context& context) {
    OutputFile file(path);
    vectors.save(file, format, context);
    file.commit();
  });
}

Rows rows_of(const Vectors& vectors) {
  return {vectors.row(0).data(),
          {vectors.size(), vectors.dim()},
          nb::find(&vectors),
          {static_cast<std::int64_t>(vectors.stride()), 1}};
}

Strings words_of(const Vectors& vectors, const std::string& errors) {
  Strings words;
  for (std::size_t id = 0; id < vectors.size(); ++id)
    words.append(to_str(vectors.word(id), errors.c_str()));
  return words;
}

std::vector<Neighbour> run_search(const Vectors& vectors, const VectorQuery& query,
                                  std::size_t count) {
  return Runner().run(
      [&](const Context& context) { return search(vectors, query, count, context); });
}

AnalogyScore analogies(const Vectors& vectors, const Path& path, const EvaluationOptions& options) {
  return Runner().run(
      [&](const Context& context) { return score_analogies(vectors, path, options, context); });
}

SimilarityScore similarity(const Vectors& vectors, const Path& path,
                           const EvaluationOptions& options) {
  return Runner().run(
      [&](const Context& context) { return score_similarity(vectors, path, options, context); });
}

void bind_searches(nb::module_& module) {
  nb::enum_<AnalogyRule>(module, "AnalogyRule")
      .value("add", AnalogyRule::kAdd)
      .value("multiply", AnalogyRule::kMultiply);
  nb::class_<VectorQuery>(module, "VectorQuery")
      .def(nb::init<>())
      .def_rw("positive", &VectorQuery::positive)
      .def_rw("negative", &VectorQuery::negative)
      .def_rw("excluded", &VectorQuery::excluded)
      .def_rw("rule", &VectorQuery::rule);
  nb::class_<Neighbour>(module, "Neighbour")
      .def(nb::init<>())
      .def_rw("id", &Neighbour::id)
      .def_rw("cosine", &Neighbour::cosine);
  nb::class_<EvaluationOptions>(module, "EvaluationOptions")
      .def(nb::init<>())
      .def_rw("most_frequent", &EvaluationOptions::most_frequent)
      .def_rw("encoding", &EvaluationOptions::encoding)
      .def_rw("rule", &EvaluationOptions::rule);
  nb::class_<AnalogyTally>(module, "AnalogyTally")
      .def(nb::init<>())
      .def_rw("section", &AnalogyTally::section)
      .def_rw("correct", &AnalogyTally::correct)
      .def_rw("answered", &AnalogyTally::answered)
      .def_rw("right", &AnalogyTally::right)
      .def_rw("wrong", &AnalogyTally::wrong);
  nb::class_<AnalogyScore>(module, "AnalogyScore")
      .def(nb::init<>())
      .def_rw("total", &AnalogyScore::total)
      .def_rw("sections", &AnalogyScore::sections);
  nb::class_<SimilarityScore>(module, "SimilarityScore")
      .def(nb::init<>())
      .def_rw("spearman", &SimilarityScore::spearman)
      .def_rw("pearson", &SimilarityScore::pearson)
      .def_rw("scored", &SimilarityScore::scored)
      .def_rw("skipped", &SimilarityScore::skipped);
}

}  // namespace

void bind_vectors(nb::module_& module) {
  bind_searches(module);
  nb::enum_<VectorFormat>(module, "VectorFormat")
      .value("word2vec", VectorFormat::kWord2vecBinary)
      .value("text", VectorFormat::kWord2vecText)
      .value("glove", VectorFormat::kGlove)
      .value("fasttext", VectorFormat::kFastText);
  nb::class_<Vectors>(module, "Vectors")
      .def_static("load", load)
      .def("save", save)
      .def("rows", rows_of)
      .def("words", words_of)
      .def("count",
           [](const Vectors& vectors, std::size_t id) {
             return id < vectors.counts().size() ? std::optional(vectors.counts()[id])
                                                 : std::nullopt;
           })
      .def("has_subwords", &Vectors::has_subwords)
      .def("vector", &Vectors::vector)
      .def("search", run_search)
      .def("analogies", analogies)
      .def("similarity", similarity);
}

}  // namespace wordwarp::python
