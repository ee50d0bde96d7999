#pragma once

#include "corpus/corpus_data.hpp"
#include "train/run/run_state.hpp"

namespace wordwarp::training {

/// Trains what `state` has left, with its merges and checkpoints, and brings the job's weights up
/// to date. Fills in the result's training time and its counts by worker. Collective.
///
/// `caller` is the context that can be cancelled, which the job's may not be.
void run_epochs(const Job& job, const corpus::CorpusData& corpus, Engine& engine,
                const Context& caller, RunState& state, TrainResult& result);

}  // namespace wordwarp::training
