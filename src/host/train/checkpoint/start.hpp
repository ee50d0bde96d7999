#pragma once

#include "corpus/corpus_data.hpp"
#include "train/run/run_state.hpp"

namespace wordwarp::training {

/// Gives an input row the values that it starts with.
void randomize_input(std::uint64_t seed, std::size_t row, std::span<float> values);

/// Throws what `start_run` would for checkpoints that do not go with the options.
void check_start(const TrainOptions& options, const CorpusOptions& reading, const Context& context);

/// Fills the job's weights, which are zeros: at random, from the model to update, or from the
/// checkpoint to resume. Collective.
/// A resumed job whose batching was left open takes the checkpoint's.
RunState start_run(Job& job, const corpus::CorpusData& corpus);

}  // namespace wordwarp::training
