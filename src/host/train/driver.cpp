#include "train/driver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/format.hpp"
#include "base/machine.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/stopwatch.hpp"
#include "corpus/corpus_data.hpp"
#include "train/cpu/kernel.hpp"
#include "train/finished_model.hpp"
#include "train/windows.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::training {
namespace {

constexpr std::size_t kRowsPerTask = 4096;

void for_each_row(std::size_t rows, const Context& context,
                  const std::function<void(std::size_t)>& visit) {
  base::parallel_ranges(rows, kRowsPerTask, base::thread_count(context),
                        [&](std::size_t begin, std::size_t end) {
                          base::throw_if_cancelled(context);
                          for (std::size_t row = begin; row < end; ++row) visit(row);
                        });
}

Weights first_weights(const Layout& layout, const TrainOptions& options, const Context& context) {
  Weights weights = layout.zero_weights();
  const std::uint64_t key = base::random_bits(options.seed, 0);
  const float scale = 1.0F / static_cast<float>(options.dim);
  for_each_row(layout.input_rows(), context, [&](std::size_t row) {
    std::uint64_t counter = row * options.dim;
    for (float& value : weights.input.row(row)) {
      value = scale * base::signed_unit(base::random_bits(key, counter++));
    }
  });
  return weights;
}

[[noreturn]] void throw_diverged(const TrainOptions& options, int epoch, std::string_view sign) {
  throw DivergenceError(fmt::format("training diverged in epoch {}: {}; lower --alpha from {}",
                                    epoch, sign, options.effective_alpha()));
}

void check_loss(const Loss& loss, const Job& job, int epoch) {
  const TrainOptions& options = *job.options;
  const double untrained = static_cast<double>(job.layout->most_targets()) * std::numbers::ln2;
  if (loss.mean() <= 1.5 * untrained) return;
  if (!std::isfinite(loss.sum)) throw_diverged(options, epoch, "the loss is no longer a number");
  throw_diverged(options, epoch,
                 fmt::format("the loss is {:.3g}, against at most {:.3g} with no training at all",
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
      (options.effective_min_alpha() - options.effective_alpha()) / static_cast<double>(total);
  Loss loss;
  const auto record = [&](const Loss& part) {
    check_loss(part, job, epoch);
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

/// Always on the CPU, at a rate of zero, so that it compares models and not back ends or batchings.
double measure_sample_loss(Job job, const corpus::CorpusData& corpus) {
  TrainOptions by_window = *job.options;
  by_window.batching = Batching::kWindow;
  job.options = &by_window;
  constexpr std::uint64_t kPlaces = 256;
  constexpr double kFlopsPerPlace = 1e7;
  const auto tokens = std::clamp<std::size_t>(
      static_cast<std::size_t>(kFlopsPerPlace / flops_per_window(*job.options)), 1, 256);
  const std::uint64_t spacing = std::max<std::uint64_t>(tokens, job.tokens / kPlaces);
  KernelScratch scratch(job);
  Windows windows(by_window, *job.layout);
  Loss loss;
  for (std::uint64_t first = 0; first < job.tokens; first += spacing) {
    base::throw_if_cancelled(*job.context);
    const Batch batch = cut_batch(corpus.ids, first, tokens);
    windows.form(job.tables->sampler(0), batch, batch.begin, batch.end);
    loss += train_steps(job, {&windows, 0, windows.steps(), 0}, scratch);
    corpus.storage->release(base::bytes_of(corpus.ids));
  }
  return loss.mean();
}

}  // namespace

void require_memory(const TrainOptions& options, std::size_t words, std::size_t buckets) {
  constexpr std::uint64_t kTableBytesPerWord = 64;
  const std::uint64_t kept =
      options.keep_output ? words * output_blocks(options) * options.dim * sizeof(float) : 0;
  const std::uint64_t needed =
      Layout::weight_bytes(options, words, buckets) + kept + (words * kTableBytesPerWord);
  const std::uint64_t available = base::available_memory_bytes();
  if (needed <= available) return;
  throw MemoryError(
      fmt::format("the model needs {} for {} of {} dimensions, and {} of memory is "
                  "available; raise --min-count or lower --dim{}{}",
                  base::format_bytes(needed), base::count_of(words, "word"), options.dim,
                  base::format_bytes(available), has_position_blocks(options) ? " or --window" : "",
                  options.subwords ? " or --buckets" : ""));
}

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
  const Layout layout(data.vocabulary.words, tables, options);
  require_memory(options, corpus.vocabulary_size(), layout.bucket_rows().size());
  Weights weights = first_weights(layout, options, context);
  const Job job{&options, &tables, &layout, &weights, data.ids.size(), &context};
  std::unique_ptr<Engine> engine = make_engine(job);

  TrainResult result{Vectors(nullptr), engine->backend(), engine->hardware()};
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
  result.time_split = engine->time_split();
  if (result.predictions == 0) {
    base::tell(context, Severity::kWarning,
               "no two words met in a window, so the vectors are random; with one word to a line "
               "give --sentences paragraph, and with very little text --sample 0");
  }

  engine->store_weights();
  engine.reset();
  check_weights(job);
  result.sample_loss = measure_sample_loss(job, data);
  hand_over(std::move(weights), layout, corpus, options, context, result);
  result.finish_seconds = watch.lap();
  return result;
}

}  // namespace wordwarp::training
