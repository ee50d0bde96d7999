#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/flag_groups.hpp"
#include "wordwarp/corpus.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::cli {

/// What the user asked `train` for.
struct TrainRequest {
  std::vector<std::string> corpus;
  std::string output;
  std::optional<VectorFormat> format;
  std::string vocabulary_output;
  std::string report;
  bool compare = false;
  CorpusOptions reading;
  TrainOptions training;

  void declare(Flags& flags);
  /// Chooses the output and its format if they were left open, and refuses what cannot work.
  void complete();
};

Names<Model> model_names();

}  // namespace wordwarp::cli
