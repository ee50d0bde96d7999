#include "wordwarp/tune.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "tune/tuner.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp {
namespace tuning {
namespace {

Parameter parameter_named(const std::string& name) {
  for (const auto& [known, parameter] : parameter_names()) {
    if (known == name) return parameter;
  }
  throw UsageError(fmt::format(
      "\"{}\" is none of threads, batching, kernel, backend, dim, window and negative", name));
}

std::set<Parameter> searched_in(const TuneOptions& options) {
  std::set<Parameter> searched;
  for (const std::string& name : options.searched) searched.insert(parameter_named(name));
  return searched;
}

void check_goal(const TuneOptions& options) {
  const std::set<Parameter> searched = searched_in(options);
  const bool resizes = !searched.empty() && *searched.rbegin() >= kDim;
  if (resizes != (options.seconds || options.least_score) ||
      (options.seconds && options.least_score)) {
    throw UsageError(
        "--search dim,window,negative goes with either --time-budget or --keep-score, since the "
        "fastest model is just the smallest");
  }
  if (options.least_score && !options.score)
    throw UsageError("--keep-score goes with either --analogies or --similarity");
  for (const double seconds :
       {options.seconds.value_or(1), options.trial_seconds, options.check_seconds}) {
    if (!(seconds > 0 && seconds < 1e9)) throw UsageError("a time must be above 0 seconds");
  }
}

TrainOptions for_trials(TrainOptions training) {
  training.checkpoint.clear();
  training.resume = false;
  return training;
}

Space make_space(const TuneOptions& options, const TrainOptions& training, const Context& context) {
  check_goal(options);
  const Backend backend = training.placement.backend;
  const bool has_gpu = backend != Backend::kCpu && !why_no_gpu(training.placement);
  Space space(for_trials(training), thread_count(context), has_gpu);
  const std::set<Parameter> searched = searched_in(options);
  for (const auto& [name, parameter] : parameter_names()) {
    const bool is_kept = std::ranges::count(options.kept, name) > 0 &&
                         (parameter != kBackend || backend != Backend::kAuto);
    if (!searched.contains(parameter)) {
      if (is_kept) space.lock(parameter, space.given()[parameter]);
    } else if (parameter >= kDim) {
      space.widen(parameter);
    }
  }
  for (const std::string& lock : options.locks) {
    const std::size_t sign = lock.find('=');
    if (sign == std::string::npos)
      throw UsageError("--lock takes such as negative=15, not " + lock);
    const Parameter parameter = parameter_named(lock.substr(0, sign));
    space.lock(parameter, parse_value(parameter, lock.substr(sign + 1)));
  }
  check(space.options_for(space.sample(1)[0]));
  return space;
}

Tuning::Setting by_name(const Setting& setting) {
  Tuning::Setting named;
  for (const auto& [name, parameter] : parameter_names())
    named.emplace_back(name, spell(parameter, setting[parameter]));
  return named;
}

}  // namespace
}  // namespace tuning

void check(const TuneOptions& options, const TrainOptions& training, const Context& context) {
  tuning::make_space(options, training, context);
  tuning::read_past_runs(options.reports, training, {});
}

Tuning tune(const Corpus& corpus, const TrainOptions& training, const TuneOptions& options,
            const Context& context) {
  const tuning::Advice advice =
      tuning::tune(corpus, tuning::make_space(options, training, context), options,
                   tuning::read_past_runs(options.reports, training, context), context);
  Tuning result{.setting = tuning::by_name(advice.setting),
                .predicted_seconds = advice.predicted_seconds,
                .measured_seconds = advice.measured.seconds,
                .measured_share = advice.measured.share,
                .score = advice.score,
                .trials = advice.trials,
                .mlp_error = advice.mlp_error,
                .log_linear_error = advice.log_linear_error};
  for (const tuning::Timing& timing : advice.timings)
    result.timings.push_back({tuning::by_name(timing.setting), 1 / timing.seconds_per_word});
  return result;
}

}  // namespace wordwarp
