#include "tune/trials.hpp"

#include <algorithm>
#include <optional>

#include "train/limits.hpp"
#include "train/model/workload.hpp"
#include "wordwarp/stopwatch.hpp"

namespace wordwarp::tuning {
namespace {

struct Enough : std::exception {};

std::uint64_t slice_tokens(const TrainOptions& options, double seconds, unsigned threads) {
  constexpr double kThreadFlops = 4e10;
  constexpr double kGpuFlops = 2e12;
  const double flops =
      options.placement.backend == Backend::kCpu ? kThreadFlops * threads : kGpuFlops;
  // Combining finds fewer windows in a shorter stretch.
  const double slices = options.batching == Batching::kCombined ? 1 : 4;
  return 1000 +
         static_cast<std::uint64_t>(seconds / slices * flops / training::flops_per_window(options));
}

}  // namespace

Trials::Trials(Corpus corpus)
    : corpus_(std::move(corpus)), slice_(std::make_shared<corpus::CorpusData>()) {
  slice_->vocabulary = corpus_.data().vocabulary;
  slice_->options = corpus_.data().options;
  slice_->storage = std::make_unique<io::Spool>(0, "");
}

double Trials::seconds_per_word(TrainOptions options, double seconds, const Context& context) {
  const std::span<const std::uint32_t> all = corpus_.data().ids;
  const unsigned threads = thread_count(context);
  const std::uint64_t tokens = std::min(all.size(), slice_tokens(options, seconds, threads));
  // Each epoch gets new text, or its rows would stay in the cache.
  const auto move_on = [&] {
    if (next_ + tokens > all.size()) next_ = 0;
    slice_->ids = all.subspan(std::exchange(next_, next_ + tokens), tokens);
  };
  move_on();
  slice_->shard = corpus::Shard::whole(tokens);
  if (tokens < all.size())
    options.combine_tokens =
        static_cast<int>(std::min<std::uint64_t>(options.combine_tokens, (tokens / threads) + 1));
  options.epochs = training::kMaxEpochs;
  // Many epochs of a tiny corpus at the first rate might run away.
  if (tokens == all.size()) options.alpha = options.min_alpha = options.effective_alpha() / 2;

  Stopwatch watch;
  double result = 0;
  options.on_epoch = [&](const EpochEnd& end) {
    move_on();
    if (end.epoch == 1) watch.lap();
    if (end.epoch == 1 || (watch.seconds() < seconds && end.epoch < options.epochs)) return;
    result = watch.seconds() / static_cast<double>(tokens * (end.epoch - 1));
    throw Enough();
  };
  try {
    train(Corpus(slice_), options, context);
  } catch (const Enough&) {
    return result;
  }
  return result;
}

RunTime time_run(const Corpus& corpus, const TrainOptions& options, double most_seconds,
                 Context context) {
  std::optional<Stopwatch> watch;
  RunTime time;
  context.on_progress = [&, show = context.on_progress](const Progress& progress) {
    if (show) show(progress);
    if (!watch) watch.emplace();
    if (watch->seconds() < most_seconds || progress.done == 0) return;
    time.share = static_cast<double>(progress.done) / static_cast<double>(progress.total);
    time.seconds = watch->seconds() / time.share;
    throw Enough();
  };
  try {
    return {train(corpus, options, context).train_seconds, 1};
  } catch (const Enough&) {
    return time;
  }
}

}  // namespace wordwarp::tuning
