#include "train/run/divergence.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::training {
namespace {

[[noreturn]] void throw_diverged(const TrainOptions& options, int epoch, std::string_view sign) {
  throw DivergenceError(fmt::format("training diverged in epoch {}: {}; lower --alpha from {}",
                                    epoch, sign, options.effective_alpha()));
}

}  // namespace

double safe_share_of_rate(const Job& job) {
  const TrainOptions& options = *job.options;
  TrainOptions by_default = options;
  by_default.alpha.reset();
  if (options.effective_alpha() > by_default.effective_alpha()) return 1;

  // A word that stands many times in a window gets as many changes, all from its old value.
  const double repeats = job.layout->input_overlap() * mean_context(options) *
                         static_cast<double>(windows_per_step(options));
  // Means of pieces are held for many windows, and so gather more changes.
  const double safe_rate = (options.subwords ? 0.075 : 0.3) / repeats;
  if (options.effective_alpha() <= 1.001 * safe_rate) return 1;
  tell(*job.context, Severity::kNote,
       fmt::format("lowered the rate to {:.2g}, as {} stands about {:.0f} times in one "
                   "step; a smaller --window avoids that",
                   safe_rate, options.subwords ? "an n-gram" : "a word", repeats));
  return safe_rate / options.effective_alpha();
}

void check_loss(const Loss& loss, const Job& job, int epoch) {
  const TrainOptions& options = *job.options;
  const double untrained = static_cast<double>(job.layout->most_targets()) * std::numbers::ln2;
  if (!std::isfinite(loss.sum)) throw_diverged(options, epoch, "the loss is no longer a number");
  // A sound model can be worse than none on text that is unlike its own.
  if (loss.mean() <= 1.5 * untrained || options.start || options.initial || job.has_learnt) return;
  throw_diverged(options, epoch,
                 fmt::format("the loss is {:.3g}, against at most {:.3g} with no training at all",
                             loss.mean(), untrained));
}

void check_weights(const Job& job, int epoch) {
  constexpr float kAbsurd = 1e6;
  constexpr std::size_t kValuesPerTask = std::size_t{1} << 19;
  for (const std::span<const float> values :
       {job.weights->input.padded(), job.weights->output.padded()}) {
    base::parallel_ranges(values.size(), kValuesPerTask, thread_count(*job.context),
                          [&](std::size_t begin, std::size_t end) {
                            base::throw_if_cancelled(*job.context);
                            int sound = 1;
                            for (std::size_t i = begin; i < end; ++i)
                              sound &= static_cast<int>(std::abs(values[i]) < kAbsurd);
                            if (sound == 0)
                              throw_diverged(*job.options, epoch, "the weights overflowed");
                          });
  }
}

}  // namespace wordwarp::training
