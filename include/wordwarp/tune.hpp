#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "wordwarp/options.hpp"
#include "wordwarp/train.hpp"

/// Finds the fastest settings by timed trials. The parameters are named as options: threads,
/// batching, kernel, backend, dim, window and negative.
namespace wordwarp {

struct TuneOptions {
  /// Parameters that keep the value that they have in the training options or the context.
  std::vector<std::string> kept;
  /// Such as "negative=15".
  std::vector<std::string> locks;
  /// Varied even if kept. Only so do dim, window and negative vary.
  std::vector<std::string> searched;

  /// The largest model that trains within so many seconds. Otherwise the fastest setting.
  std::optional<double> seconds;
  /// The fastest whose vectors get at least this from `score`. Each try is a whole run.
  std::optional<double> least_score;
  std::function<double(const Vectors&)> score;

  /// Reports of past runs to learn from, and folders of them.
  std::vector<std::string> reports;
  /// 0 chooses by the number of settings.
  std::size_t trials = 0;
  double trial_seconds = 0.25;
  double check_seconds = 10;
};

struct Tuning {
  /// Each parameter's name and value.
  using Setting = Names<std::string>;
  struct Timing {
    Setting setting;
    double words_per_second = 0;
  };

  Setting setting;
  double predicted_seconds = 0;
  /// Of the whole training, projected from the share of it that was run.
  double measured_seconds = 0;
  double measured_share = 0;
  std::optional<double> score;
  /// The past runs, and then the trials.
  std::vector<Timing> timings;
  std::size_t trials = 0;
  /// Median errors on settings that the fit had not seen; none if only one was timed.
  std::optional<double> mlp_error;
  std::optional<double> log_linear_error;
};

/// Throws what `tune` would for bad options or reports, with no need to read a corpus first.
void check(const TuneOptions& options, const TrainOptions& training, const Context& context = {});

Tuning tune(const Corpus& corpus, const TrainOptions& training, const TuneOptions& options = {},
            const Context& context = {});

}  // namespace wordwarp
