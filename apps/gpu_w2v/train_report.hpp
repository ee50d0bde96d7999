#pragma once

#include <optional>
#include <string>

#include "gpu_w2v/train_request.hpp"

namespace wordwarp::cli {

/// What came of a `TrainRequest`.
struct TrainOutcome {
  Corpus corpus;
  /// The run whose vectors are saved.
  TrainResult result;
  /// With --compare on a machine with a GPU, the CPU's run.
  std::optional<TrainResult> cpu_result;
  double read_seconds = 0;
  double save_seconds = 0;
  double total_seconds = 0;
};

double words_per_second(const TrainResult& result);

std::string report_json(const TrainRequest& request, const TrainOutcome& outcome);

/// For --compare: the phases of each run, side by side.
std::string comparison_table(const TrainOutcome& outcome);

}  // namespace wordwarp::cli
