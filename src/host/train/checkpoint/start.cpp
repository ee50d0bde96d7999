#include "train/checkpoint/start.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <numeric>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "sync/communicator.hpp"
#include "train/checkpoint/checkpoint_file.hpp"
#include "train/checkpoint/initial_vectors.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace training {
namespace {

namespace fs = std::filesystem;

void randomize_inputs(const Job& job) {
  constexpr std::size_t kRowsPerTask = 4096;
  base::Matrix& input = job.weights->input;
  base::parallel_ranges(input.rows(), kRowsPerTask, thread_count(*job.context),
                        [&](std::size_t begin, std::size_t end) {
                          base::throw_if_cancelled(*job.context);
                          for (std::size_t row = begin; row < end; ++row)
                            randomize_input(job.options->seed, row, input.row(row));
                        });
}

/// A sum over the tokens, so that it is the same however they are shared out.
std::uint64_t fingerprint(const corpus::CorpusData& corpus, const Context& context) {
  constexpr std::size_t kIdsPerTask = std::size_t{1} << 20;
  const base::Stretch own = corpus.shard.own;
  std::vector<std::uint64_t> sums((own.size() / kIdsPerTask) + 1);
  base::parallel_ranges(
      own.size(), kIdsPerTask, thread_count(context), [&](std::size_t begin, std::size_t end) {
        base::throw_if_cancelled(context);
        const auto ids = corpus.ids.subspan(own.begin - corpus.shard.first + begin, end - begin);
        std::uint64_t sum = 0;
        for (std::size_t i = 0; i < ids.size(); ++i)
          sum += base::random_bits(ids[i], own.begin + begin + i);
        sums[begin / kIdsPerTask] = sum;
        corpus.storage->release(base::bytes_of(ids));
      });
  sums = sync::gather_values<std::uint64_t>(context, {std::reduce(sums.begin(), sums.end())});
  return std::reduce(sums.begin(), sums.end());
}

bool has_file_to_resume(const TrainOptions& options) {
  std::error_code error;
  return options.resume && fs::status(options.checkpoint, error).type() != fs::file_type::not_found;
}

CheckpointFile open_to_resume(Settings now, const Context& context) {
  CheckpointFile file(now.training.checkpoint, context);
  if (now.training.batching == Batching::kAuto)
    now.training.batching = file.settings().training.batching;
  const std::string changes = describe_changes(file.settings(), now);
  if (changes.empty()) return file;
  throw UsageError(
      fmt::format("cannot resume {}: {}; give the old settings, or name another checkpoint",
                  file.path(), changes));
}

void require_same_shape(const CheckpointFile& file, const Settings& now) {
  const TrainOptions& before = file.settings().training;
  std::vector<std::string_view> shape{"model", "dim", "hs", "subwords", "buckets"};
  if (has_position_blocks(before)) shape.emplace_back("window");
  if ((before.negative == 0) != (now.training.negative == 0)) shape.emplace_back("negative");
  const std::string changes = describe_changes(file.settings(), now, shape);
  if (changes.empty()) return;
  throw UsageError(fmt::format("cannot update {}: {}; a model keeps its shape, so leave that out",
                               file.path(), changes));
}

void require_same_corpus(const CheckpointFile& file, const corpus::CorpusData& corpus,
                         std::uint64_t fingerprint) {
  const corpus::Vocabulary& before = *file.vocabulary();
  const corpus::Vocabulary& now = corpus.vocabulary;
  std::string change;
  if (file.tokens() != corpus.shard.all_ids || before.counts.size() != now.counts.size()) {
    change = fmt::format("had {} of {} and now has {} of {}", count_of(file.tokens(), "token"),
                         count_of(before.counts.size(), "word"), format_count(corpus.shard.all_ids),
                         format_count(now.counts.size()));
  } else if (before != now) {
    change = "has other words now, or other counts of them";
  } else if (file.state().corpus_fingerprint != fingerprint) {
    change = "has its words in another order now, or other sentence breaks";
  } else {
    return;
  }
  throw InputError(
      fmt::format("cannot resume {}: the corpus {}; give the old text, or name another checkpoint",
                  file.path(), change));
}

RunState resume(Job& job, const corpus::CorpusData& corpus, std::uint64_t fingerprint) {
  const CheckpointFile file = open_to_resume({corpus.options, *job.options}, *job.context);
  require_same_corpus(file, corpus, fingerprint);
  file.load_weights(job, corpus.vocabulary.words, true);
  job = job.choosing(file.settings().training.batching);
  const RunState& state = file.state();
  tell(*job.context, Severity::kInfo,
       fmt::format("resuming {} {} epoch {} of {}", file.path(),
                   state.left.empty() ? "after" : "in", state.epoch(), job.options->epochs));
  return state;
}

void load_model_to_update(const Job& job, const corpus::CorpusData& corpus) {
  const CheckpointFile& file = job.options->start->file();
  require_same_shape(file, {corpus.options, *job.options});
  const bool has_same_words = *file.vocabulary() == corpus.vocabulary;
  file.load_weights(job, corpus.vocabulary.words, has_same_words);
  if (has_same_words) return;
  const std::size_t known = file.vocabulary()->counts.size();
  tell(*job.context, Severity::kInfo,
       fmt::format("updating {}, with {}", file.path(),
                   count_of(corpus.vocabulary.counts.size() - known, "new word")));
  if (job.options->hierarchical_softmax) {
    tell(*job.context, Severity::kNote,
         "the new counts give --hs a new tree, whose weights start at zero");
  }
}

}  // namespace

void randomize_input(std::uint64_t seed, std::size_t row, std::span<float> values) {
  const std::uint64_t key = base::random_bits(seed, 0);
  const float scale = 1.0F / static_cast<float>(values.size());
  std::uint64_t counter = row * values.size();
  for (float& value : values) value = scale * base::signed_unit(base::random_bits(key, counter++));
}

void check_start(const TrainOptions& options, const CorpusOptions& reading,
                 const Context& context) {
  if (has_file_to_resume(options)) {
    open_to_resume({reading, options}, context);
  } else if (options.start) {
    require_same_shape(options.start->file(), {reading, options});
  }
}

RunState start_run(Job& job, const corpus::CorpusData& corpus) {
  const TrainOptions& options = *job.options;
  RunState state;
  if (!options.checkpoint.empty()) {
    state.corpus_fingerprint = fingerprint(corpus, *job.context);
    // If one rank finds it, the others must: they cannot start from different weights.
    const auto found =
        sync::gather_values<int>(*job.context, {has_file_to_resume(options) ? 1 : 0});
    if (std::ranges::max(found) == 1) return resume(job, corpus, state.corpus_fingerprint);
  }
  randomize_inputs(job);
  if (options.start) load_model_to_update(job, corpus);
  if (options.initial) start_from_vectors(job, corpus.vocabulary.words, *options.initial);
  return state;
}

}  // namespace training

std::optional<Effort> effort_to_resume(const TrainOptions& options, const Context& context) {
  if (!training::has_file_to_resume(options)) return std::nullopt;
  const training::CheckpointFile file(options.checkpoint, context);
  return Effort{file.settings().training.epochs, file.settings().training.sample};
}

}  // namespace wordwarp
