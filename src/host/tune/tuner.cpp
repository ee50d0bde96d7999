#include "tune/tuner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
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

constexpr std::size_t kPlainFeatures = 11;

/// The parameters, as logarithms or as 0 and 1. After those come hints from how a step works, which
/// spare the perceptron from learning them from a few noisy trials.
std::vector<double> features_of(const Setting& setting, std::uint64_t vocabulary) {
  const auto is = [&](Parameter parameter, auto value) {
    return setting[parameter] == static_cast<int>(value) ? 1.0 : 0.0;
  };
  // Each is 0 at the usual size.
  const double dim = std::log(static_cast<double>(base::Matrix::stride_for(setting[kDim])) / 112);
  const double window = std::log((setting[kWindow] + 1) / 6.0);
  const double negative = std::log((setting[kNegative] + 1) / 6.0);
  // A window costs something however small its products are.
  const double work = std::log(0.375 + (0.5 * std::exp(dim + window + negative)));
  return {std::log(setting[kThreads]),
          is(kBatching, Batching::kPair),
          is(kBatching, Batching::kCombined),
          is(kBatching, Batching::kTile),
          is(kBatching, Batching::kPool),
          is(kKernel, Kernel::kGemm),
          is(kBackend, Backend::kCuda),
          dim,
          window,
          negative,
          std::log(static_cast<double>(vocabulary)),
          work,
          work * work,
          is(kBatching, Batching::kPair) * window,
          is(kBatching, Batching::kCombined) * negative};
}

/// Dimension, window and negatives each gain less the larger they are, so the least sum of their
/// inverses keeps them in balance. The weights put that balance at the usual 100, 5 and 5.
double smallness(const Setting& setting) {
  return (100.0 / setting[kDim]) + (6.0 / (setting[kWindow] + 1)) +
         (6.0 / (setting[kNegative] + 1));
}

void drop_gemm_without_cublas(Space& space, const Context& context) {
  if (space.values(kKernel).size() == 1) return;
  try {
    training::require_cublas();
  } catch (const DeviceError& error) {
    tell(context, Severity::kNote, error.what());
    space.lock(kKernel, static_cast<int>(Kernel::kFused));
  }
}

/// Makes one example for each setting: the mean of its timings, which were taken at different
/// moments because a shared machine's speed drifts.
std::vector<Example> examples_of(const std::vector<Timing>& timings) {
  std::map<std::vector<double>, std::vector<double>> values;
  for (const auto& [setting, vocabulary, seconds_per_word] : timings)
    values[features_of(setting, vocabulary)].push_back(std::log(seconds_per_word));
  std::vector<Example> examples;
  examples.reserve(values.size());
  for (const auto& [features, own] : values)
    examples.push_back(
        {features, std::reduce(own.begin(), own.end()) / static_cast<double>(own.size())});
  return examples;
}

class Tuner {
 public:
  Tuner(const Corpus& corpus, const Space& space, TuneOptions options, const Context& context,
        std::vector<Timing>& timings)
      : corpus_(&corpus),
        space_(&space),
        options_(std::move(options)),
        context_(&context),
        timings_(&timings),
        trials_(corpus) {}

  void explore() {
    constexpr std::size_t kMostTrials = 120;
    const std::size_t most = options_.trials > 0 ? options_.trials : kMostTrials;
    const std::vector<Setting> settings =
        space_->sample(std::max(most / 3, std::min<std::size_t>(most, 6)));
    const std::size_t count = options_.trials > 0 ? most : std::min(most, 7 * settings.size());
    for (std::size_t i = 0; i < count; ++i) {
      base::report_progress(*context_, {"timing", "trials", i, count});
      time(settings[i % settings.size()]);
    }
    base::report_progress(*context_, {"timing", "trials", count, count});
    fit();
  }

  /// Predicts a run's time from the setting's own timings, with the regression counting as one
  /// more.
  [[nodiscard]] double seconds(const Setting& setting) const {
    const std::uint64_t vocabulary = corpus_->vocabulary_size();
    double sum = model_->predict(features_of(setting, vocabulary));
    double count = 1;
    for (const Timing& timing : *timings_) {
      if (timing.setting != setting || timing.vocabulary != vocabulary) continue;
      sum += std::log(timing.seconds_per_word);
      ++count;
    }
    return std::exp(sum / count) * static_cast<double>(corpus_->tokens_in_vocabulary()) *
           space_->options_for(setting).epochs;
  }

  /// Returns the largest model that fits the budget or, if none does, the fastest. A search is
  /// drawn to where the regression is too hopeful, so a choice that has not been timed is timed,
  /// and the search is run again.
  Setting best_within(double budget) {
    constexpr int kMostRounds = 6;
    for (int round = 0;; ++round) {
      const Setting best = anneal(*space_, [&](const Setting& setting) {
        const double time = seconds(setting);
        return time > budget ? 10 + std::log(time / budget)
                             : std::log(smallness(setting)) + (1e-3 * std::log(time));
      });
      if (round == kMostRounds || std::ranges::count(*timings_, best, &Timing::setting) > 0)
        return best;
      for (int i = 0; i < 2; ++i) time(best);
      fit();
    }
  }

  /// Bisects the budget, from the time of the given size, training the best model within each.
  void keep_score(Advice& advice) {
    constexpr int kMostRuns = 6;
    Space as_given = *space_;
    for (const Parameter parameter : {kDim, kWindow, kNegative})
      as_given.lock(parameter, space_->given()[parameter]);
    Setting setting = anneal(as_given, [&](const Setting& any) { return std::log(seconds(any)); });
    double too_little = 0;
    double best_score = -1;
    for (std::set<Setting> tried; tried.size() < kMostRuns && tried.insert(setting).second;) {
      const TrainResult result =
          train(*corpus_, space_->options_for(setting), context_for(setting));
      const double score = options_.score(result.vectors);
      tell(
          *context_, Severity::kInfo,
          fmt::format("--dim {} --window {} --negative {} scores {:.3f} in {:.1f} s", setting[kDim],
                      setting[kWindow], setting[kNegative], score, result.train_seconds));
      best_score = std::max(best_score, score);
      if (score < options_.least_score) {
        too_little = seconds(setting);
      } else if (!advice.score || seconds(setting) < seconds(advice.setting)) {
        advice.setting = setting;
        advice.measured = {result.train_seconds, 1};
        advice.score = score;
      }
      setting = best_within(advice.score ? std::midpoint(too_little, seconds(advice.setting))
                                         : 2 * too_little);
    }
    if (advice.score) return;
    throw Error(
        fmt::format("no setting that was tried scores {}; the best has {:.3f}, so ask for "
                    "less, or give more text or --epochs",
                    options_.least_score.value_or(0), best_score));
  }

  [[nodiscard]] Context context_for(const Setting& setting) const {
    Context context = *context_;
    context.threads = setting[kThreads];
    context.on_message = nullptr;
    return context;
  }

 private:
  void time(const Setting& setting) {
    Context silent = context_for(setting);
    silent.on_progress = nullptr;
    timings_->push_back(
        {setting, corpus_->vocabulary_size(),
         trials_.seconds_per_word(space_->options_for(setting), options_.trial_seconds, silent)});
  }
  void fit() {
    model_ = std::make_unique<Regression>(examples_of(*timings_), Regression::kUsualUnits);
  }

  const Corpus* corpus_;
  const Space* space_;
  TuneOptions options_;
  const Context* context_;
  std::vector<Timing>* timings_;
  Trials trials_;
  std::unique_ptr<Regression> model_;
};

}  // namespace

Advice tune(const Corpus& corpus, Space space, const TuneOptions& options,
            const std::vector<Timing>& past_runs, const Context& context) {
  drop_gemm_without_cublas(space, context);
  Advice advice{.timings = past_runs};
  Tuner tuner(corpus, space, options, context, advice.timings);
  tuner.explore();
  if (options.least_score) {
    tuner.keep_score(advice);
  } else {
    advice.setting = tuner.best_within(options.seconds.value_or(1e-12));
    advice.measured = time_run(corpus, space.options_for(advice.setting), options.check_seconds,
                               tuner.context_for(advice.setting));
  }
  advice.predicted_seconds = tuner.seconds(advice.setting);
  advice.trials = advice.timings.size() - past_runs.size();
  if (std::vector<Example> examples = examples_of(advice.timings); examples.size() > 1) {
    advice.mlp_error = held_out_error(examples, Regression::kUsualUnits);
    for (Example& example : examples) example.features.resize(kPlainFeatures);
    advice.log_linear_error = held_out_error(examples, 0);
  }
  if (options.seconds && advice.measured.seconds > 1.1 * *options.seconds) {
    tell(context, Severity::kWarning,
         advice.predicted_seconds > *options.seconds
             ? "even the fastest setting is over the budget; lower --epochs or --sample"
             : "the check took longer than the budget; give more --trials, or a lower budget");
  }
  return advice;
}

}  // namespace wordwarp::tuning
