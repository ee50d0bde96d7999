#pragma once

#include "corpus/corpus_data.hpp"
#include "train/run/run_state.hpp"

namespace wordwarp::training {

/// Throws what `start_run` would for checkpoints that do not go with the options.
void check_start(const TrainOptions& options, const CorpusOptions& reading, const Context& context);

/// Fills the job's weights, which are zeros: at random, from the model to update, or from the
/// checkpoint to resume. Collective.
/// A resumed job whose batching was left open takes the checkpoint's.
RunState start_run(Job& job, const corpus::CorpusData& corpus);

}  // namespace wordwarp::training
