#include "train/driver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/stopwatch.hpp"
#include "corpus/corpus_data.hpp"
#include "train/cpu/kernel.hpp"
#include "train/windows.hpp"
#include "vectors/table.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::training {
namespace {

/// The learning rate falls in a line, to this share of the first.
constexpr double kLastAlphaShare = 1e-4;
constexpr std::size_t kRowsPerTask = 4096;

void for_each_row(std::size_t rows, const Context& context,
                  const std::function<void(std::size_t)>& visit) {
  base::parallel_ranges(rows, kRowsPerTask, base::thread_count(context),
                        [&](std::size_t begin, std::size_t end) {
                          base::throw_if_cancelled(context);
                          for (std::size_t row = begin; row < end; ++row) visit(row);
                        });
}

Weights first_weights(std::size_t words, const TrainOptions& options, const Context& context) {
  Weights weights{base::Matrix(words, options.dim), base::Matrix(words, options.dim)};
  const std::uint64_t key = base::random_bits(options.seed, 0);
  const float scale = 1.0F / static_cast<float>(options.dim);
  for_each_row(words, context, [&](std::size_t word) {
    std::uint64_t counter = word * options.dim;
    for (float& value : weights.input.row(word)) {
      value = scale * base::signed_unit(base::random_bits(key, counter++));
    }
  });
  return weights;
}

[[noreturn]] void throw_diverged(const TrainOptions& options, int epoch, std::string_view sign) {
  throw DivergenceError(fmt::format("training diverged in epoch {}: {}; lower --alpha from {}",
                                    epoch, sign, options.effective_alpha()));
}

void check_loss(const Loss& loss, const TrainOptions& options, int epoch) {
  const double untrained = (options.negative + 1) * std::numbers::ln2;
  if (loss.mean() <= 1.5 * untrained) return;
  if (!std::isfinite(loss.sum)) throw_diverged(options, epoch, "the loss is no longer a number");
  throw_diverged(options, epoch,
                 fmt::format("the loss is {:.3g}, against {:.3g} with no training at all",
                             loss.mean(), untrained));
}

void check_weights(const Job& job) {
  constexpr float kAbsurd = 1e6;
  for (const base::Matrix* matrix : {&job.weights->input, &job.weights->output}) {
    for_each_row(matrix->rows(), *job.context, [&](std::size_t row) {
      int sound = 1;
      for (const float value : matrix->row(row))
        sound &= static_cast<int>(std::abs(value) < kAbsurd);
      if (sound == 0) throw_diverged(*job.options, job.options->epochs, "the weights overflowed");
    });
  }
}

Loss run_epoch(const Job& job, const corpus::CorpusData& corpus, int epoch, Engine& engine) {
  const TrainOptions& options = *job.options;
  const std::uint64_t total = job.tokens * options.epochs;
  const std::uint64_t done_before = job.tokens * (epoch - 1);
  const double step =
      options.effective_alpha() * (kLastAlphaShare - 1) / static_cast<double>(total);
  Loss loss;
  const auto record = [&](const Loss& part) {
    check_loss(part, options, epoch);
    loss += part;
  };
  for (std::uint64_t first = 0; first < job.tokens; first += engine.batch_tokens()) {
    base::report_progress(*job.context, {"training", "words", done_before + first, total});
    Batch batch = cut_batch(corpus.ids, first, engine.batch_tokens());
    batch.epoch_key = base::random_bits(options.seed, epoch);
    batch.alpha =
        options.effective_alpha() + (step * static_cast<double>(done_before + batch.position));
    batch.alpha_step = step;
    record(engine.train(batch));
    corpus.storage->release(base::bytes_of(batch.ids));
  }
  record(engine.drain());
  base::report_progress(*job.context, {"training", "words", done_before + job.tokens, total});
  return loss;
}

/// Always on the CPU, at a rate of zero, so that it compares models and not back ends.
double measure_sample_loss(const Job& job, const corpus::CorpusData& corpus) {
  constexpr std::uint64_t kPlaces = 256;
  constexpr double kFlopsPerPlace = 1e7;
  const auto tokens = std::clamp<std::size_t>(
      static_cast<std::size_t>(kFlopsPerPlace / flops_per_window(*job.options)), 1, 256);
  const std::uint64_t spacing = std::max<std::uint64_t>(tokens, job.tokens / kPlaces);
  KernelScratch scratch(*job.options);
  Windows windows;
  Loss loss;
  for (std::uint64_t first = 0; first < job.tokens; first += spacing) {
    base::throw_if_cancelled(*job.context);
    const Batch batch = cut_batch(corpus.ids, first, tokens);
    windows.form(job.tables->sampler(0), batch, batch.begin, batch.end);
    loss += train_windows(*job.options, windows, 0, *job.weights, scratch);
    corpus.storage->release(base::bytes_of(corpus.ids));
  }
  return loss.mean();
}

}  // namespace

Batch cut_batch(std::span<const std::uint32_t> ids, std::uint64_t first, std::size_t tokens) {
  const std::uint64_t from = first - std::min<std::uint64_t>(first, base::kContextReach);
  const std::uint64_t end = std::min<std::uint64_t>(ids.size(), first + tokens);
  const std::uint64_t to = std::min<std::uint64_t>(ids.size(), end + base::kContextReach);
  return {.ids = ids.subspan(from, to - from),
          .begin = first - from,
          .end = end - from,
          .position = from};
}

TrainResult run_training(const Corpus& corpus, const TrainOptions& options, const Context& context,
                         const EngineFactory& make_engine) {
  base::Stopwatch watch;
  const corpus::CorpusData& data = corpus.data();
  const SamplingTables tables(data.vocabulary.counts, options);
  Weights weights = first_weights(corpus.vocabulary_size(), options, context);
  const Job job{&options, &tables, &weights, data.ids.size(), &context};
  std::unique_ptr<Engine> engine = make_engine(job);

  const auto table = std::make_shared<vectors::Table>();
  TrainResult result{Vectors(table), engine->backend(), engine->hardware()};
  result.setup_seconds = watch.lap();
  base::tell(context, Severity::kInfo,
             fmt::format("training on {} ({})", result.backend, result.hardware));

  for (int epoch = 1; epoch <= options.epochs; ++epoch) {
    const Loss loss = run_epoch(job, data, epoch, *engine);
    result.loss.push_back(loss.mean());
    result.predictions += loss.predictions;
    base::tell(context, Severity::kInfo,
               fmt::format("epoch {}/{}: loss {:.4f}", epoch, options.epochs, loss.mean()));
  }
  result.words_by_worker = {job.tokens * options.epochs};
  result.train_seconds = watch.lap();
  if (result.predictions == 0) {
    base::tell(context, Severity::kWarning,
               "no two words met in a window, so the vectors are random; with one word to a line "
               "give --sentences paragraph, and with very little text --sample 0");
  }

  engine->store_weights();
  engine.reset();
  check_weights(job);
  result.sample_loss = measure_sample_loss(job, data);
  weights.output = {};
  for (std::size_t id = 0; id < corpus.vocabulary_size(); ++id)
    table->words.intern(corpus.word(id));
  table->rows = std::move(weights.input);
  result.finish_seconds = watch.lap();
  return result;
}

}  // namespace wordwarp::training
