#pragma once

#include "train/model/layout.hpp"
#include "wordwarp/corpus.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::training {

/// A table that lacks only its rows.
std::shared_ptr<vectors::Table> describe_model(const corpus::Vocabulary& vocabulary,
                                               std::uint64_t tokens, const TrainOptions& options);

/// Turns trained weights into the result's vectors.
void hand_over(Weights weights, const Layout& layout, const Corpus& corpus,
               const TrainOptions& options, const Context& context, TrainResult& result);

}  // namespace wordwarp::training
