#pragma once

#include <memory>

#include "corpus/corpus_data.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::tuning {

/// Times training for a moment, with the corpus's whole model.
class Trials {
 public:
  explicit Trials(Corpus corpus);

  /// Trains one slice of the corpus to warm up, and then times further slices for about `seconds`.
  double seconds_per_word(TrainOptions options, double seconds, const Context& context);

 private:
  Corpus corpus_;
  std::shared_ptr<corpus::CorpusData> slice_;
  std::uint64_t next_ = 0;
};

struct RunTime {
  /// The time of the whole training. It is projected from the `share` that ran, unless that is 1.
  double seconds = 0;
  double share = 0;
};

/// Starts the real run, and stops it after `most_seconds`.
RunTime time_run(const Corpus& corpus, const TrainOptions& options, double most_seconds,
                 Context context);

}  // namespace wordwarp::tuning
