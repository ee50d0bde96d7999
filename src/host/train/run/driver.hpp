#pragma once

#include <functional>
#include <memory>

#include "train/engine.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::training {

using EngineFactory = std::function<std::unique_ptr<Engine>(const Job&)>;

/// The one training loop: first weights, epochs, merges, checkpoints and the finished model.
TrainResult run_training(const Corpus& corpus, const TrainOptions& options, const Context& context,
                         const EngineFactory& make_engine);

Checkpoint first_weights(const Corpus& corpus, const TrainOptions& options, const Context& context);

/// Throws unless a model of so many words and used buckets fits in memory.
void require_memory(const TrainOptions& options, std::size_t words, std::size_t buckets,
                    const Context& context);

}  // namespace wordwarp::training
