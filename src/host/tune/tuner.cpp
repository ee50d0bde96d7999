#include "tune/tuner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "base/context.hpp"
#include "base/matrix.hpp"
#include "train/cuda/cuda_engine.hpp"
#include "tune/annealing.hpp"
#include "tune/regression.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::tuning {
namespace {

std::vector<double> features_of(const Setting& setting, std::uint64_t vocabulary) {
  const auto is = [&](Parameter parameter, auto value) {
    return setting[parameter] == static_cast<int>(value) ? 1.0 : 0.0;
  };
  return {std::log(setting[kThreads]),
          is(kBatching, Batching::kPair),
          is(kBatching, Batching::kCombined),
          is(kKernel, Kernel::kGemm),
          is(kBackend, Backend::kCuda),
          std::log(static_cast<double>(base::Matrix::stride_for(setting[kDim]))),
          std::log(setting[kWindow] + 1),
          std::log(setting[kNegative] + 1),
          std::log(static_cast<double>(vocabulary))};
}

/// Each of the three gives less the larger it is, so the least sum keeps them in balance. The
/// weights put that balance at the usual 100, 5 and 5.
double smallness(const Setting& setting) {
  return (100.0 / setting[kDim]) + (6.0 / (setting[kWindow] + 1)) +
         (6.0 / (setting[kNegative] + 1));
}

void drop_gemm_without_cublas(Space& space, const Context& context) {
  if (space.values(kKernel).size() == 1) return;
  try {
    training::require_cublas();
  } catch (const DeviceError& error) {
    base::tell(context, Severity::kNote, error.what());
    space.lock(kKernel, static_cast<int>(Kernel::kFused));
  }
}

class Tuner {
 public:
  Tuner(const Corpus& corpus, const Space& space, const Context& context)
      : corpus_(&corpus), space_(&space), context_(&context) {}

  std::vector<Timing> run_trials(const Effort& effort) const {
    constexpr std::size_t kMostTrials = 60;
    const std::vector<Setting> settings =
        space_->sample(effort.trials > 0 ? effort.trials : kMostTrials);
    const std::size_t count =
        effort.trials > 0 ? effort.trials : std::min(kMostTrials, 3 * settings.size());
    Trials trials(*corpus_);
    std::vector<Timing> timings;
    for (std::size_t i = 0; i < count; ++i) {
      base::report_progress(*context_, {"timing", "trials", i, count});
      const Setting& setting = settings[i % settings.size()];
      Context silent = context_for(setting);
      silent.on_progress = nullptr;
      timings.push_back(
          {setting, corpus_->vocabulary_size(),
           trials.seconds_per_word(space_->options_for(setting), effort.trial_seconds, silent)});
    }
    base::report_progress(*context_, {"timing", "trials", count, count});
    return timings;
  }

  [[nodiscard]] double seconds(const Regression& model, const Setting& setting) const {
    return std::exp(model.predict(features_of(setting, corpus_->vocabulary_size()))) *
           static_cast<double>(corpus_->tokens_in_vocabulary()) *
           space_->options_for(setting).epochs;
  }

  /// If none fits the budget, the fastest.
  [[nodiscard]] Setting best_within(const Regression& model, double budget) const {
    return anneal(*space_, [&](const Setting& setting) {
      const double time = seconds(model, setting);
      return time > budget ? 10 + std::log(time / budget)
                           : std::log(smallness(setting)) + (1e-3 * std::log(time));
    });
  }

  /// Bisects the budget, from the time of the given size, training the best model within each.
  void keep_score(const Regression& model, const Goal& goal, Advice& advice) const {
    constexpr int kMostRuns = 6;
    Space as_given = *space_;
    for (const Parameter parameter : {kDim, kWindow, kNegative})
      as_given.lock(parameter, space_->given()[parameter]);
    Setting setting =
        anneal(as_given, [&](const Setting& any) { return std::log(seconds(model, any)); });
    double too_little = 0;
    double best_score = -1;
    for (std::set<Setting> tried; tried.size() < kMostRuns && tried.insert(setting).second;) {
      const TrainResult result =
          train(*corpus_, space_->options_for(setting), context_for(setting));
      const double score = goal.score(result.vectors);
      base::tell(
          *context_, Severity::kInfo,
          fmt::format("--dim {} --window {} --negative {} scores {:.3f} in {:.1f} s", setting[kDim],
                      setting[kWindow], setting[kNegative], score, result.train_seconds));
      best_score = std::max(best_score, score);
      if (score < goal.least_score) {
        too_little = seconds(model, setting);
      } else if (!advice.score || seconds(model, setting) < seconds(model, advice.setting)) {
        advice.setting = setting;
        advice.measured = {result.train_seconds, 1};
        advice.score = score;
      }
      setting = best_within(model, advice.score
                                       ? std::midpoint(too_little, seconds(model, advice.setting))
                                       : 2 * too_little);
    }
    if (advice.score) return;
    throw Error(
        fmt::format("no setting that was tried scores {}; the best has {:.3f}, so ask for "
                    "less, or give more text or --epochs",
                    goal.least_score.value_or(0), best_score));
  }

  [[nodiscard]] Context context_for(const Setting& setting) const {
    Context context = *context_;
    context.threads = setting[kThreads];
    context.on_message = nullptr;
    return context;
  }

 private:
  const Corpus* corpus_;
  const Space* space_;
  const Context* context_;
};

}  // namespace

Advice tune(const Corpus& corpus, Space space, const Goal& goal, const Effort& effort,
            const std::vector<Timing>& past_runs, const Context& context) {
  drop_gemm_without_cublas(space, context);
  const Tuner tuner(corpus, space, context);
  Advice advice{.timings = tuner.run_trials(effort)};
  advice.trials = advice.timings.size();
  advice.timings.insert(advice.timings.end(), past_runs.begin(), past_runs.end());

  std::vector<Example> examples;
  examples.reserve(advice.timings.size());
  for (const auto& [setting, vocabulary, seconds_per_word] : advice.timings)
    examples.push_back({features_of(setting, vocabulary), std::log(seconds_per_word)});
  if (std::ranges::count(examples, examples[0].features, &Example::features) <
      std::ssize(examples)) {
    advice.mlp_error = held_out_error(examples, Regression::kUsualUnits);
    advice.log_linear_error = held_out_error(examples, 0);
  }
  const Regression model(examples, Regression::kUsualUnits);

  if (goal.least_score) {
    tuner.keep_score(model, goal, advice);
  } else {
    advice.setting = tuner.best_within(model, goal.seconds.value_or(1e-12));
    advice.measured = time_run(corpus, space.options_for(advice.setting), effort.check_seconds,
                               tuner.context_for(advice.setting));
  }
  advice.predicted_seconds = tuner.seconds(model, advice.setting);
  if (goal.seconds && advice.measured.seconds > 1.1 * *goal.seconds) {
    base::tell(
        context, Severity::kWarning,
        advice.predicted_seconds > *goal.seconds
            ? "even the fastest setting is over the budget; lower --epochs or --sample"
            : "the check took longer than the budget; give more --trials, or a lower budget");
  }
  return advice;
}

}  // namespace wordwarp::tuning
