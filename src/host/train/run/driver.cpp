#include "train/run/driver.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/machine.hpp"
#include "corpus/corpus_data.hpp"
#include "sync/communicator.hpp"
#include "train/checkpoint/checkpoint_file.hpp"
#include "train/checkpoint/start.hpp"
#include "train/cpu/worker.hpp"
#include "train/model/finished_model.hpp"
#include "train/run/epochs.hpp"
#include "wordwarp/cluster.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/stopwatch.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::training {
namespace {

/// Measures on the CPU, at a rate of zero, so that the result compares models and not back ends or
/// batchings.
double measure_sample_loss(Job job, const corpus::CorpusData& corpus) {
  TrainOptions by_window = *job.options;
  by_window.batching = Batching::kWindow;
  job.options = &by_window;
  constexpr std::uint64_t kPlaces = 256;
  constexpr double kFlopsPerPlace = 1e7;
  const auto tokens = std::clamp<std::size_t>(
      static_cast<std::size_t>(kFlopsPerPlace / flops_per_window(*job.options)), 1, 256);
  const std::uint64_t spacing = std::max<std::uint64_t>(tokens, job.tokens / kPlaces);
  Worker worker(job, {}, false, nullptr);
  Loss own;
  const corpus::Shard& shard = corpus.shard;
  for (std::uint64_t first = 0; first < shard.own.end; first += spacing) {
    if (first < shard.own.begin) continue;
    base::throw_if_cancelled(*job.context);
    Batch batch = cut_batch(corpus.ids, first - shard.first, tokens);
    batch.position += shard.first;
    own += worker.train(batch, {.tokens = {batch.begin, batch.end}}, 0);
    corpus.storage->release(base::bytes_of(corpus.ids));
  }
  Loss loss;
  for (const Loss& each : sync::gather_values<Loss>(*job.context, {own})) loss += each;
  return loss.mean();
}

/// Ranks may train on different back ends. The job's is a GPU's if any rank's is.
void name_hardware(const Engine& engine, const Context& context, TrainResult& result) {
  result.backend = engine.backend();
  result.hardware = engine.hardware();
  result.batching = engine.batching();
  sync::Communicator* ranks = sync::ranks_of(context);
  if (ranks == nullptr) return;
  const std::vector<std::string> backends = ranks->all_gather(result.backend);
  result.backend = std::ranges::max(backends);
  result.hardware =
      fmt::format("{} ranks, the first with {}", ranks->size(), ranks->broadcast(result.hardware));
  if (const auto on_cpu = std::ranges::count(backends, "cpu");
      on_cpu > 0 && result.backend != "cpu") {
    tell(context, Severity::kWarning,
         fmt::format("the GPUs will wait for {} on the CPU, since every rank trains an equal share",
                     count_of(on_cpu, "rank")));
  }
}

/// A run with a checkpoint hears of an interruption between batches, where it can save.
Context for_engine(Context context, const TrainOptions& options) {
  if (options.checkpoint.empty()) return context;
  context.is_cancelled = [ranks = context.ranks] {
    return ranks != nullptr && ranks->has_given_up();
  };
  return context;
}

}  // namespace

void require_memory(const TrainOptions& options, std::size_t words, std::size_t buckets,
                    const Context& context) {
  constexpr std::uint64_t kTableBytesPerWord = 64;
  const std::uint64_t kept =
      options.keep_output ? words * output_blocks(options) * options.dim * sizeof(float) : 0;
  // A rank also keeps the weights as they were last agreed, and Downpour a shard and its sums.
  const sync::Communicator* ranks = sync::ranks_of(context);
  const std::uint64_t copies = ranks == nullptr ? 1 : (options.sync == Sync::kDownpour ? 3 : 2);
  const std::uint64_t needed = (copies * Layout::weight_bytes(options, words, buckets)) + kept +
                               (words * kTableBytesPerWord);
  const std::uint64_t available =
      base::available_memory_bytes() / (ranks == nullptr ? 1 : ranks->node().ranks_on_node);
  if (needed <= available) return;
  throw MemoryError(fmt::format(
      "the model needs {} for {} of {} dimensions, and {} of memory is "
      "available{}; raise --min-count or lower --dim{}{}",
      format_bytes(needed), count_of(words, "word"), options.dim, format_bytes(available),
      ranks == nullptr ? "" : " to each rank", has_position_blocks(options) ? " or --window" : "",
      options.subwords ? " or --buckets" : ""));
}

Checkpoint first_weights(const Corpus& corpus, const TrainOptions& options,
                         const Context& context) {
  const corpus::CorpusData& data = corpus.data();
  const SamplingTables tables(data.vocabulary.counts, options);
  const Layout layout(data.vocabulary.words, tables, options);
  require_memory(options, corpus.vocabulary_size(), layout.bucket_rows().size(), context);
  Weights weights = layout.zero_weights();
  Job job{&options, &tables, &layout, &weights, data.shard.all_ids, &context};
  RunState state = start_run(job, data);
  if (state.epoch() == 0) state = {{Loss()}, {{0, job.tokens}}, state.corpus_fingerprint};
  return copy_model(job, data, state);
}

TrainResult run_training(const Corpus& corpus, const TrainOptions& options, const Context& context,
                         const EngineFactory& make_engine) {
  Stopwatch watch;
  const corpus::CorpusData& data = corpus.data();
  const SamplingTables tables(data.vocabulary.counts, options);
  const Layout layout(data.vocabulary.words, tables, options);
  if (options.subwords)
    require_memory(options, corpus.vocabulary_size(), layout.bucket_rows().size(), context);
  if (!options.checkpoint.empty() && is_first_rank(context))
    OutputFile(options.checkpoint).reserve(checkpoint_bytes(options, layout));
  Weights weights = layout.zero_weights();
  const Context engine_context = for_engine(context, options);
  Job job{&options, &tables, &layout, &weights, data.shard.all_ids, &engine_context, &data};
  RunState state = start_run(job, data);
  std::unique_ptr<Engine> engine = make_engine(job);

  TrainResult result{Vectors(nullptr)};
  name_hardware(*engine, context, result);
  tell(context, Severity::kInfo,
       fmt::format("training on {} ({})", result.backend, result.hardware));
  result.setup_seconds = watch.lap();

  run_epochs(job, data, *engine, context, state, result);
  for (const Loss& loss : state.losses) {
    result.loss.push_back(loss.mean());
    result.predictions += loss.predictions;
  }
  result.time_split = engine->time_split();
  if (result.predictions == 0) {
    tell(context, Severity::kWarning,
         "no two words met in a window, so the vectors are random; with one word to a line "
         "give --sentences paragraph, and with very little text --sample 0");
  }

  engine.reset();
  result.sample_loss = measure_sample_loss(job, data);
  if (options.keep_model) result.model = std::make_shared<Checkpoint>(copy_model(job, data, state));
  hand_over(std::move(weights), layout, corpus, options, context, result);
  result.finish_seconds = watch.lap() - result.train_seconds;
  return result;
}

}  // namespace wordwarp::training
