#pragma once

#include "train/layout.hpp"
#include "wordwarp/corpus.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::training {

/// Turns trained weights into the result's vectors.
void hand_over(Weights weights, const Layout& layout, const Corpus& corpus,
               const TrainOptions& options, const Context& context, TrainResult& result);

}  // namespace wordwarp::training
