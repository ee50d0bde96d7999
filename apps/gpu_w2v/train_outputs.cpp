#include "gpu_w2v/train_outputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "wordwarp/error.hpp"
#include "wordwarp/neighbours.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {
namespace {

/// Estimates the file's size. The estimate is closest for word2vec's binary format.
std::uint64_t expected_file_bytes(const Corpus& corpus, const TrainOptions& options,
                                  VectorFormat format) {
  const bool is_text = format == VectorFormat::kWord2vecText || format == VectorFormat::kGlove ||
                       format == VectorFormat::kProjector;
  const std::uint64_t row_bytes = options.dim * (is_text ? 10 : sizeof(float));
  std::uint64_t rows = corpus.vocabulary_size();
  if (format == VectorFormat::kFastText)
    rows += rows + (options.subwords ? options.subwords->buckets : 0);
  std::uint64_t bytes = rows * row_bytes;
  for (std::size_t id = 0; id < corpus.vocabulary_size(); ++id) bytes += corpus.word(id).size() + 2;
  return bytes;
}

void write_with_end_marker(const Corpus& corpus, std::uint64_t sentences, OutputFile& file) {
  std::string others;
  for (std::size_t id = 0; id < corpus.vocabulary_size(); ++id) {
    if (corpus.word(id) == kEndOfSentence) {
      sentences += corpus.count(id);
    } else {
      others += fmt::format("{} {}\n", corpus.word(id), corpus.count(id));
    }
  }
  file.write(fmt::format("{} {}\n", kEndOfSentence, sentences));
  file.write(others);
}

}  // namespace

TrainOutputs::TrainOutputs(const TrainRequest& request, const Context& context)
    : request_(&request), inputs_(request.corpus) {
  const TrainOptions& training = request.training;
  inputs_.insert(inputs_.end(),
                 {request.update, request.initial_vectors, request.reading.vocabulary_file});
  vocabulary_ = open_if_named(request.vocabulary_output);
  if (request.count_only) return;

  if (request.classes > 0) {
    classes_ = open_if_named(request.output);
  } else {
    vectors_.emplace(request.output, request.format(), inputs_);
  }
  if (!request.matrix_output.empty())
    matrix_.emplace(request.matrix_output, choose_format(request.matrix_output), inputs_);
  report_ = open_if_named(request.report);
  if (open_if_named(training.checkpoint) && !training.resume && request.has_checkpoint()) {
    tell(context, Severity::kNote,
         training.checkpoint + " will be replaced; --resume would go on from it");
  }
  if (vectors_ && training.subwords && request.format() != VectorFormat::kFastText) {
    tell(context, Severity::kNote,
         "this format holds only the words' vectors; --format fasttext keeps the n-grams "
         "too, for unseen words");
  }
}

std::optional<OutputFile> TrainOutputs::open_if_named(const std::string& path) const {
  if (path.empty()) return std::nullopt;
  return OutputFile(path, inputs_);
}

void TrainOutputs::prepare(const Corpus& corpus, std::uint64_t sentences) {
  if (request_->classes > corpus.vocabulary_size()) {
    throw UsageError(fmt::format("cannot make {} classes of {}; ask for fewer", request_->classes,
                                 count_of(corpus.vocabulary_size(), "word")));
  }
  if (vectors_)
    vectors_->file().reserve(expected_file_bytes(corpus, request_->training, request_->format()));
  if (!vocabulary_) return;
  if (request_->end_marker) {
    write_with_end_marker(corpus, sentences, *vocabulary_);
  } else {
    corpus.save_vocabulary(*vocabulary_);
  }
  vocabulary_->sync();
  if (request_->count_only) vocabulary_->commit();
}

void TrainOutputs::save_model(const TrainResult& result, const Context& context) {
  const Vectors vectors = request_->end_marker ? result.vectors.with_end_marker() : result.vectors;
  // The vectors go in place first, so that a failure with the matrix does not lose them.
  if (vectors_) vectors_->save(vectors, context);
  if (classes_) {
    const ClusterOptions options{
        .clusters = request_->classes,
        .seed = request_->training.seed,
        .placement = {result.backend == "cpu" ? Backend::kCpu : Backend::kAuto}};
    save_clusters(vectors, cluster_words(vectors, options, context), *classes_);
  }
  if (result.output_vectors && matrix_) matrix_->save(*result.output_vectors, context);
  if (vocabulary_) vocabulary_->commit();
}

void TrainOutputs::save_report(const TrainOutcome& outcome) {
  if (!report_) return;
  report_->write(report_json(*request_, outcome));
  report_->commit();
}

}  // namespace wordwarp::cli
