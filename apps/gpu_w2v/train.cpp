#include <fmt/core.h>

#include <cmath>
#include <filesystem>
#include <optional>

#include "base/context.hpp"
#include "base/format.hpp"
#include "base/stopwatch.hpp"
#include "common/console.hpp"
#include "device/choose.hpp"
#include "gpu_w2v/commands.hpp"
#include "gpu_w2v/train_report.hpp"
#include "gpu_w2v/train_request.hpp"
#include "sync/communicator.hpp"
#include "train/step_check.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::cli {
namespace {

/// Exact for word2vec's binary, and otherwise a little under.
std::uint64_t expected_file_bytes(const Corpus& corpus, const TrainOptions& options,
                                  VectorFormat format) {
  const std::uint64_t row_bytes =
      options.dim * (format == VectorFormat::kWord2vecText ? 10 : sizeof(float));
  std::uint64_t rows = corpus.vocabulary_size();
  if (format == VectorFormat::kFastText)
    rows += rows + (options.subwords ? options.subwords->buckets : 0);
  std::uint64_t bytes = rows * row_bytes;
  for (std::size_t id = 0; id < corpus.vocabulary_size(); ++id) bytes += corpus.word(id).size() + 2;
  return bytes;
}

bool has_checkpoint(const TrainRequest& request) {
  std::error_code error;
  return std::filesystem::exists(request.training.checkpoint, error);
}

void tell_time_split(const TrainResult& result, const Context& context) {
  if (!result.time_split) return;
  const auto& [sampling, gathering, arithmetic, write_back] = *result.time_split;
  base::tell(context, Severity::kInfo,
             fmt::format("time in training: sampling {:.0f}%, gathering {:.0f}%, arithmetic "
                         "{:.0f}%, write-back {:.0f}%",
                         100 * sampling, 100 * gathering, 100 * arithmetic, 100 * write_back));
}

TrainOutcome train_on_both(const Corpus& corpus, const TrainOptions& options,
                           const Context& context) {
  TrainOptions on_cpu = options;
  on_cpu.placement = {Backend::kCpu};
  on_cpu.kernel = Kernel::kFused;
  TrainResult cpu_result = train(corpus, on_cpu, context);

  TrainOptions on_gpu = options;
  on_gpu.placement.backend = Backend::kCuda;
  if (const auto obstacle = device::why_no_gpu(on_gpu.placement)) {
    base::tell(context, Severity::kWarning, "there are no GPU times: " + *obstacle);
    return {corpus, std::move(cpu_result)};
  }
  return {corpus, train(corpus, on_gpu, context), std::move(cpu_result)};
}

void check_agreement(const TrainOutcome& outcome) {
  if (!outcome.cpu_result) return;
  const double cpu = outcome.cpu_result->sample_loss;
  const double gpu = outcome.result.sample_loss;
  if (std::abs(gpu - cpu) <= training::kLossTolerance * cpu) return;
  throw Error(
      fmt::format("the GPU's loss of {:.4f} is not within {:.0f}% of the CPU's {:.4f}, so "
                  "nothing was saved; run `gpu_w2v selftest`, or train with --backend cpu",
                  gpu, 100 * training::kLossTolerance, cpu));
}

/// Opened before the work starts. In a cluster only rank 0 has them.
class Outputs {
 public:
  Outputs(const TrainRequest& request, const Context& context)
      : request_(&request),
        format_(request.format.value_or(VectorFormat::kWord2vecBinary)),
        vectors_(open(request.output)),
        vocabulary_(open_if_named(request.vocabulary_output)),
        matrix_(open_if_named(request.matrix_output)),
        report_(open_if_named(request.report)) {
    const TrainOptions& training = request.training;
    if (open_if_named(training.checkpoint) && !training.resume && has_checkpoint(request)) {
      base::tell(context, Severity::kNote,
                 training.checkpoint + " will be replaced; --resume would go on from it");
    }
    if (training.subwords && format_ != VectorFormat::kFastText) {
      base::tell(context, Severity::kNote,
                 "this format holds only the words' vectors; --format fasttext keeps the n-grams "
                 "too, for unseen words");
    }
  }

  void prepare(const Corpus& corpus) {
    vectors_.reserve(expected_file_bytes(corpus, request_->training, format_));
    if (!vocabulary_) return;
    corpus.save_vocabulary(*vocabulary_);
    vocabulary_->sync();
  }

  void save_model(const TrainResult& result, const Context& context) {
    result.vectors.save(vectors_, format_, context);
    // The vectors go in place first, so that a failure with the matrix does not lose them.
    vectors_.commit();
    if (result.output_vectors && matrix_) {
      result.output_vectors->save(*matrix_, format_by_name(request_->matrix_output), context);
      matrix_->commit();
    }
    if (vocabulary_) vocabulary_->commit();
  }

  void save_report(const TrainOutcome& outcome, const Context& context) {
    if (!report_) return;
    report_->write(report_json(*request_, outcome, base::thread_count(context)));
    report_->commit();
  }

 private:
  [[nodiscard]] OutputFile open(const std::string& path) const {
    std::vector<std::string> inputs = request_->corpus;
    if (!request_->training.update.empty()) inputs.push_back(request_->training.update);
    return OutputFile(path, inputs);
  }
  [[nodiscard]] std::optional<OutputFile> open_if_named(const std::string& path) const {
    return path.empty() ? std::nullopt : std::optional(open(path));
  }

  const TrainRequest* request_;
  VectorFormat format_;
  OutputFile vectors_;
  std::optional<OutputFile> vocabulary_;
  std::optional<OutputFile> matrix_;
  std::optional<OutputFile> report_;
};

class Train final : public Command {
 public:
  void declare(Flags& flags) override { request_.declare(flags); }

  void run(const Context& context) override {
    const base::Stopwatch whole_run;
    request_.complete(context);
    std::optional<Outputs> outputs;
    if (sync::is_first_rank(context)) outputs.emplace(request_, context);

    base::Stopwatch phase;
    const Corpus corpus = Corpus::read(request_.corpus, request_.reading, context);
    const double read_seconds = phase.lap();
    base::tell(context, Severity::kInfo,
               fmt::format("read {} ({}) in {:.2f} s; the vocabulary has {}",
                           base::count_of(corpus.tokens(), "token"),
                           base::format_bytes(corpus.text_bytes()), read_seconds,
                           base::count_of(corpus.vocabulary_size(), "word")));
    check_memory(corpus, request_.training, context);
    if (outputs) outputs->prepare(corpus);

    try {
      TrainOutcome outcome = request_.compare
                                 ? train_on_both(corpus, request_.training, context)
                                 : TrainOutcome{corpus, train(corpus, request_.training, context)};
      if (!outputs) return;
      outcome.read_seconds = read_seconds;
      if (request_.compare) print(comparison_table(outcome));
      check_agreement(outcome);
      tell_time_split(outcome.result, context);

      phase.lap();
      outputs->save_model(outcome.result, context);
      outcome.save_seconds = phase.lap();
      outcome.total_seconds = whole_run.seconds();
      outputs->save_report(outcome, context);
      base::tell(context, Severity::kInfo,
                 fmt::format("wrote {} after {:.1f} s; trained {:.1f} M words/s", request_.output,
                             outcome.total_seconds, words_per_second(outcome.result) / 1e6));
    } catch (const Cancelled&) {
      if (!has_checkpoint(request_)) throw;
      throw Interrupted("interrupted; --resume goes on from " + request_.training.checkpoint);
    }
  }

 private:
  TrainRequest request_;
};

}  // namespace

CommandEntry train_command() {
  return {"train", "Train word vectors on text",
          "  gpu_w2v --corpus text8\n"
          "  gpu_w2v --corpus books/ --tokenize words --lowercase --output books.vec\n"
          "  gpu_w2v --corpus ptbr.txt.gz --model cbow --dim 300 --devices 0\n"
          "  gpu_w2v --corpus ptbr.txt --subwords 3-6 --format fasttext\n"
          "  mpirun --map-by ppr:1:node --bind-to none gpu_w2v --corpus ptbr.txt \\\n"
          "      --checkpoint ptbr.run --resume\n"
          "  gpu_w2v similar --vectors text8.bin king\n",
          make_command<Train>, true};
}

}  // namespace wordwarp::cli
