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
  /// Parameters that are fixed at a given value, such as "negative=15".
  std::vector<std::string> locks;
  /// Parameters that are varied even if they are in `kept`. Dim, window and negative vary only if
  /// they are named here.
  std::vector<std::string> searched;

  /// If it is set, the goal is the largest model that trains within this many seconds. Otherwise it
  /// is the fastest setting.
  std::optional<double> seconds;
  /// If it is set, the goal is the fastest setting whose vectors get at least this from `score`.
  /// Each try is a whole run.
  std::optional<double> least_score;
  std::function<double(const Vectors&)> score;

  /// The paths of reports of past runs to learn from, or of folders of them.
  std::vector<std::string> reports;
  /// The number of trials to start with. 0 chooses by the number of settings.
  std::size_t trials = 0;
  /// How long each trial is timed.
  double trial_seconds = 0.25;
  /// How long the chosen setting is timed, to check the prediction.
  double check_seconds = 10;
};

/// The result of `tune`.
struct Tuning {
  /// Each parameter's name and value.
  using Setting = Names<std::string>;
  struct Timing {
    Setting setting;
    double words_per_second = 0;
  };

  Setting setting;
  double predicted_seconds = 0;
  /// The time of the whole training, projected from the fraction `measured_share` of it that was
  /// run.
  double measured_seconds = 0;
  double measured_share = 0;
  std::optional<double> score;
  /// The past runs, and then the trials.
  std::vector<Timing> timings;
  std::size_t trials = 0;
  /// The median errors of the two models of time, on settings that their fit had not seen. They are
  /// empty if only one setting was timed.
  std::optional<double> mlp_error;
  std::optional<double> log_linear_error;
};

/// Throws what `tune` would for bad options or reports, with no need to read a corpus first.
void check(const TuneOptions& options, const TrainOptions& training, const Context& context = {});

/// Times trials on the corpus, and returns the setting that best meets the goal in `options`.
Tuning tune(const Corpus& corpus, const TrainOptions& training, const TuneOptions& options = {},
            const Context& context = {});

}  // namespace wordwarp
