#pragma once

#include <optional>
#include <vector>

#include "tune/past_runs.hpp"
#include "tune/trials.hpp"
#include "wordwarp/tune.hpp"

namespace wordwarp::tuning {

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

Advice tune(const Corpus& corpus, Space space, const TuneOptions& options,
            const std::vector<Timing>& past_runs, const Context& context);

}  // namespace wordwarp::tuning
