#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "train/engine.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::training {

using EngineFactory = std::function<std::unique_ptr<Engine>(const Job&)>;

/// The one training loop: first weights, epochs, the learning rate, progress and divergence.
TrainResult run_training(const Corpus& corpus, const TrainOptions& options, const Context& context,
                         const EngineFactory& make_engine);

/// Throws unless a model of so many words and used buckets fits in memory.
void require_memory(const TrainOptions& options, std::size_t words, std::size_t buckets);

/// At most `tokens` centres from `first` on, with their margins. Its rate and key are left unset.
Batch cut_batch(std::span<const std::uint32_t> ids, std::uint64_t first, std::size_t tokens);

}  // namespace wordwarp::training
