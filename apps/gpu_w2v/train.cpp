#include <fmt/core.h>

#include <cmath>
#include <optional>

#include "common/console.hpp"
#include "gpu_w2v/commands.hpp"
#include "gpu_w2v/train_outputs.hpp"
#include "gpu_w2v/word2vec_flags.hpp"
#include "wordwarp/cluster.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/early_start.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/stopwatch.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {
namespace {

void tell_time_split(const TrainResult& result, const Context& context) {
  if (!result.time_split) return;
  const auto& [sampling, gathering, arithmetic, write_back] = *result.time_split;
  tell(context, Severity::kInfo,
       fmt::format("time in training: sampling {:.0f}%, gathering {:.0f}%, arithmetic "
                   "{:.0f}%, write-back {:.0f}%",
                   100 * sampling, 100 * gathering, 100 * arithmetic, 100 * write_back));
}

TrainOutcome train_on_both(const Corpus& corpus, const TrainOptions& options,
                           const Context& context) {
  // Both must train the same examples, or their losses would differ for that reason.
  TrainOptions on_gpu = options;
  if (options.batching == Batching::kAuto) on_gpu.batching = fastest_gpu_batching(options);
  TrainOptions on_cpu = on_gpu;
  on_cpu.placement = {Backend::kCpu};
  on_cpu.kernel = Kernel::kFused;
  TrainResult cpu_result = train(corpus, on_cpu, context);

  on_gpu.placement.backend = Backend::kCuda;
  if (const auto obstacle = why_no_gpu(on_gpu.placement)) {
    tell(context, Severity::kWarning, "there are no GPU times: " + *obstacle);
    return {corpus, std::move(cpu_result)};
  }
  return {corpus, train(corpus, on_gpu, context), std::move(cpu_result)};
}

void check_agreement(const TrainOutcome& outcome) {
  if (!outcome.cpu_result) return;
  const double cpu = outcome.cpu_result->sample_loss;
  const double gpu = outcome.result.sample_loss;
  if (std::abs(gpu - cpu) <= kLossTolerance * cpu) return;
  throw Error(
      fmt::format("the GPU's loss of {:.4f} is not within {:.0f}% of the CPU's {:.4f}, so "
                  "nothing was saved; run `gpu_w2v selftest`, or train with --backend cpu",
                  gpu, 100 * kLossTolerance, cpu));
}

/// A refused device cancels the reading, so `finish` throws the refusal in place of that error.
Corpus read_during(EarlyStart& start, const TrainRequest& request) {
  try {
    return Corpus::read(request.corpus, request.reading, start.reading_context());
  } catch (...) {
    start.finish();
    throw;
  }
}

class Train final : public Command {
 public:
  void declare(Options& flags) override { request_.declare(flags); }

  void run(const Context& context) override {
    const Stopwatch whole_run;
    request_.complete(context);
    if (request_.dry_run) return;
    EarlyStart start(request_.training, request_.chooses_effort(), context);
    std::optional<TrainOutputs> outputs;
    if (is_first_rank(context)) outputs.emplace(request_, context);

    Stopwatch phase;
    const Corpus corpus = read_during(start, request_);
    const double read_seconds = phase.lap();
    start.finish();
    tell(context, Severity::kInfo,
         fmt::format("read {} ({}) in {:.2f} s; the vocabulary has {}",
                     count_of(corpus.tokens(), "token"), format_bytes(corpus.text_bytes()),
                     read_seconds, count_of(corpus.vocabulary_size(), "word")));
    if (!request_.count_only) check_memory(corpus, request_.training, context);
    const bool counts_ends = request_.end_marker && !request_.vocabulary_output.empty();
    const std::uint64_t sentences = counts_ends ? corpus.count_sentences(context) : 0;
    if (outputs) outputs->prepare(corpus, sentences);
    if (request_.count_only) return;
    request_.settle_effort(corpus, context);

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
      request_.training.batching = outcome.result.batching;
      outputs->save_report(outcome);
      tell(context, Severity::kInfo,
           fmt::format("wrote {} after {:.1f} s; trained {:.1f} M words/s", request_.output,
                       outcome.total_seconds, words_per_second(outcome.result) / 1e6));
    } catch (const Cancelled&) {
      if (!request_.has_checkpoint()) throw;
      throw Interrupted("interrupted; --resume goes on from " + request_.training.checkpoint);
    }
  }

 private:
  TrainRequest request_;
};

}  // namespace

CommandEntry train_command() {
  return {"train",
          "Train word vectors on text",
          "  gpu_w2v --corpus text8\n"
          "  gpu_w2v --corpus books/ --tokenize words --lowercase --output books.vec\n"
          "  gpu_w2v --corpus ptbr.txt.gz --model cbow --dim 300 --devices 0\n"
          "  gpu_w2v --corpus ptbr.txt --subwords 3-6 --format fasttext\n"
          "  mpirun --map-by ppr:1:node --bind-to none gpu_w2v --corpus ptbr.txt \\\n"
          "      --checkpoint ptbr.run --resume\n"
          "  gpu_w2v -train text8 -output vectors.bin -cbow 1 -size 200 -binary 1\n"
          "  gpu_w2v similar --vectors text8.bin king\n",
          make_command<Train>,
          true,
          from_word2vec_flags};
}

}  // namespace wordwarp::cli
