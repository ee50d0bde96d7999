#include "wordwarp/vectors.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>

#include <algorithm>
#include <cstring>

#include "bindings/arrays.hpp"
#include "bindings/runner.hpp"
#include "bindings/tokens.hpp"
#include "vectors/table.hpp"
#include "wordwarp/change.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/evaluate.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::python {
namespace {

using Rows = Given<const float, 2>;
using vectors::Origin;
using vectors::Table;

/// Hands a matrix to NumPy. Its padding is removed in place, so it is never in memory twice.
Given<float, 2> give_away(base::Matrix matrix) {
  const std::size_t rows = matrix.rows();
  const std::size_t columns = matrix.columns();
  for (std::size_t row = 1; row < rows && columns < matrix.stride(); ++row)
    std::memmove(&matrix.padded()[row * columns], matrix.row(row).data(), columns * sizeof(float));
  matrix.resize_rows(((rows * columns) / matrix.stride()) + 1);
  float* const values = matrix.padded().data();
  return {values, {rows, columns}, owner_of(std::move(matrix))};
}

/// What a vector file holds.
struct Loaded {
  nb::typed<nb::list, nb::bytes> words;
  Given<float, 2> rows;
  Origin origin;
  std::optional<Given<float, 2>> output;
  std::optional<SubwordOptions> subwords;
  /// The words' own rows, and then those of the listed buckets.
  std::optional<Given<float, 2>> pieces;
  std::optional<Given<std::uint32_t, 1>> buckets;
};

Loaded load(const Path& path, std::uint64_t limit, const std::string& encoding, bool keeps_output) {
  const Vectors vectors = Runner().run([&](const Context& context) {
    return Vectors::load(path, {limit, encoding, keeps_output}, context);
  });
  // Nothing else has these tables, so they may be taken apart.
  const auto own = [](const Table& table) -> Table& {
    return const_cast<Table&>(table);  // NOLINT(cppcoreguidelines-pro-type-const-cast)
  };
  Table& table = own(vectors.table());
  Loaded loaded{.rows = give_away(std::move(table.rows)), .origin = table.origin};
  for (std::size_t id = 0; id < vectors.size(); ++id)
    loaded.words.append(nb::bytes(vectors.word(id).data(), vectors.word(id).size()));
  if (table.origin.output) loaded.output = give_away(std::move(own(*table.origin.output).rows));
  if (!table.subwords) return loaded;
  std::vector<std::uint32_t> buckets(table.subwords->bucket_rows.size());
  std::ranges::transform(table.subwords->bucket_rows, buckets.begin(), &vectors::BucketRow::bucket);
  loaded.subwords = table.subwords->options;
  loaded.pieces = give_away(std::move(table.subwords->rows));
  loaded.buckets = to_array(std::move(buckets));
  return loaded;
}

void copy_row(const Rows& from, std::size_t row, std::span<float> to) {
  std::ranges::copy(span_of(from).subspan(row * to.size(), to.size()), to.begin());
}

std::shared_ptr<Table> table_of(const nb::list& keys, const Rows& rows) {
  const base::WordList words = to_words(keys, "");
  if (words.size() != rows.shape(0) || rows.size() == 0)
    throw UsageError("there must be some keys, and a vector for each");
  auto table = std::make_shared<Table>(Table{.rows = base::Matrix(words.size(), rows.shape(1))});
  for (std::size_t id = 0; id < words.size(); ++id) {
    if (table->words.intern(words[id]) != id)
      throw UsageError("two keys are spelled " + printable(words[id]));
    copy_row(rows, id, table->rows.row(id));
  }
  return table;
}

Vectors of_rows(const nb::list& keys, const Rows& rows) { return Vectors(table_of(keys, rows)); }

/// Builds vectors to be saved in fastText's format. `rows` are the words' own input rows.
Vectors of_fasttext(const nb::list& keys, const Rows& rows, const Rows& ngrams,
                    SubwordOptions options, const Rows& output, Origin origin) {
  const std::shared_ptr<Table> table = table_of(keys, rows);
  const auto words = static_cast<std::uint32_t>(rows.shape(0));
  const std::size_t dim = rows.shape(1);
  if (ngrams.size() != options.buckets * dim || output.size() != rows.size() ||
      origin.counts.size() != words)
    throw UsageError("the model's weights do not have a row for each of its words and buckets");
  origin.output = table_of(keys, output);
  table->origin = std::move(origin);
  vectors::Subwords& subwords = table->subwords.emplace(
      vectors::Subwords{options, base::Matrix(words + ngrams.shape(0), dim)});
  for (std::uint32_t word = 0; word < words; ++word) {
    copy_row(rows, word, subwords.rows.row(word));
    subwords.word_rows.push_back(word);
  }
  for (std::uint32_t bucket = 0, row = words; bucket < options.buckets; ++bucket) {
    if (std::ranges::all_of(span_of(ngrams).subspan(bucket * dim, dim),
                            [](float value) { return value == 0; }))
      continue;
    copy_row(ngrams, bucket, subwords.rows.row(row));
    subwords.bucket_rows.push_back({bucket, row++});
  }
  return Vectors(table);
}

void save(const Vectors& vectors, const Path& path, VectorFormat format) {
  Runner().run([&](const Context& context) {
    OutputFile file(path);
    vectors.save(file, format, context);
    file.commit();
  });
}

Given<float, 1> rotation_to(const Vectors& vectors, const Vectors& to, std::size_t anchors) {
  return to_array(Runner().run(
      [&](const Context& context) { return align(vectors, to, {anchors}, context).rotation; }));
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

void bind_scores(nb::module_& module) {
  nb::enum_<AnalogyRule>(module, "AnalogyRule")
      .value("add", AnalogyRule::kAdd)
      .value("multiply", AnalogyRule::kMultiply);
  nb::class_<EvaluationOptions>(module, "EvaluationOptions")
      .def(nb::init<>())
      .def_rw("most_frequent", &EvaluationOptions::most_frequent)
      .def_rw("encoding", &EvaluationOptions::encoding)
      .def_rw("case_sensitive", &EvaluationOptions::case_sensitive)
      .def_rw("scores_unknown", &EvaluationOptions::scores_unknown)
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
  bind_scores(module);
  nb::enum_<VectorFormat>(module, "VectorFormat")
      .value("word2vec", VectorFormat::kWord2vecBinary)
      .value("text", VectorFormat::kWord2vecText)
      .value("glove", VectorFormat::kGlove)
      .value("fasttext", VectorFormat::kFastText);
  nb::class_<Origin>(module, "Origin")
      .def(nb::init<>())
      .def_rw("counts", &Origin::counts)
      .def_rw("tokens", &Origin::tokens)
      .def_rw("cbow", &Origin::cbow)
      .def_rw("window", &Origin::window)
      .def_rw("negative", &Origin::negative)
      .def_rw("unused_negative", &Origin::unused_negative)
      .def_rw("epochs", &Origin::epochs)
      .def_rw("min_count", &Origin::min_count)
      .def_rw("sample", &Origin::sample);
  nb::class_<Loaded>(module, "Loaded")
      .def_ro("words", &Loaded::words)
      .def_ro("rows", &Loaded::rows, nb::rv_policy::reference)
      .def_ro("origin", &Loaded::origin)
      .def_ro("output", &Loaded::output, nb::rv_policy::reference)
      .def_ro("subwords", &Loaded::subwords)
      .def_ro("pieces", &Loaded::pieces, nb::rv_policy::reference)
      .def_ro("buckets", &Loaded::buckets, nb::rv_policy::reference);
  module.def("load_vectors", load);
  nb::class_<Vectors>(module, "Vectors")
      .def_static("of_rows", of_rows)
      .def_static("of_fasttext", of_fasttext)
      .def("save", save)
      .def("rotation_to", rotation_to)
      .def("analogies", analogies)
      .def("similarity", similarity);
}

}  // namespace wordwarp::python
