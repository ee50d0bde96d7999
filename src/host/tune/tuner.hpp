#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "tune/past_runs.hpp"
#include "tune/trials.hpp"

namespace wordwarp::tuning {

struct Goal {
  /// The largest model that trains within so many seconds. Otherwise the fastest setting.
  std::optional<double> seconds;
  /// The fastest whose vectors get at least this from `score`. Each try is a whole run.
  std::optional<double> least_score;
  std::function<double(const Vectors&)> score;
};

struct Effort {
  std::size_t trials = 0;  ///< 0 chooses by the size of the space.
  double trial_seconds = 0.25;
  double check_seconds = 10;
};

struct Advice {
  Setting setting{};
  double predicted_seconds = 0;
  RunTime measured;
  std::optional<double> score;
  /// The past runs, and then the trials.
  std::vector<Timing> timings;
  std::size_t trials = 0;
  /// Median errors on settings that the fit had not seen; none if only one was timed.
  std::optional<double> mlp_error;
  std::optional<double> log_linear_error;
};

Advice tune(const Corpus& corpus, Space space, const Goal& goal, const Effort& effort,
            const std::vector<Timing>& past_runs, const Context& context);

}  // namespace wordwarp::tuning
